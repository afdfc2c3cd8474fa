import fr.inria.spirals.npefix.config.Config;
import fr.inria.spirals.npefix.main.all.DefaultRepairStrategy;
import fr.inria.spirals.npefix.main.run.Main;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Paths;
import java.rmi.server.RMISocketFactory;
import spoon.processing.AbstractProcessor;
import spoon.reflect.declaration.CtType;

/** Starts NPEFix with the settings that its command line lacks. */
public class Launch {
    public static void main(String[] arguments) {
        try {
            keepServerLocal();
            // Makes the paths in its diffs relative to the project.
            Config.CONFIG.setRootProject(Paths.get(""));
            Main.main(arguments);
        } catch (Throwable crash) {
            crash.printStackTrace();
        }
        // Main exits by itself when it succeeds. After a crash, its server would keep the JVM alive.
        System.exit(1);
    }

    /** Its RMI server would listen on every interface, and on one port that parallel runs fight over. */
    private static void keepServerLocal() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket free = new ServerSocket(0, 0, loopback)) {
            Config.CONFIG.setServerPort(free.getLocalPort());
        }
        RMISocketFactory.setSocketFactory(new RMISocketFactory() {
            @Override
            public ServerSocket createServerSocket(int port) throws IOException {
                return new ServerSocket(port, 0, loopback);
            }

            @Override
            public Socket createSocket(String host, int port) throws IOException {
                return new Socket(loopback, port);
            }
        });
    }

    /** NPEFix's own strategy, printed with qualified names: the imports that Spoon computes often do not compile. */
    public static class QualifiedNames extends DefaultRepairStrategy {
        public QualifiedNames(String[] sources) {
            super(sources);
            processors.add(new AbstractProcessor<CtType<?>>() {
                @Override
                public void process(CtType<?> type) {
                    getEnvironment().setAutoImports(false);
                }
            });
        }
    }
}
