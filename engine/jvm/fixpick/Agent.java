package fixpick;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/**
 * The Java agent that joins a build's test JVMs, and records each test's result. Its argument is the folder for these
 * notes. Two optional files there configure it: "includes" holds JaCoCo's pattern for the classes to cover, and
 * "test-time-limit" the seconds after which a test counts as hanging.
 */
public final class Agent {
    private Agent() {}

    public static void premain(String argument, Instrumentation instrumentation) throws Exception {
        String command = System.getProperty("sun.java.command", "");
        if (command.startsWith("fixpick.TestServer")) {
            instrumentation.addTransformer(new HookWeaver());
            // Load this class first: a transformer must not trigger the loading of a class that it needs itself.
            Class.forName(ProjectLoader.class.getName());
            instrumentation.addTransformer(new OtherLoaders());
            RefusedWrites.watch(instrumentation);
            return;
        }
        // Act only in a build's test JVM. A test may start another program with the same JVM arguments.
        if (!command.matches("(?s).*(surefirebooter|ForkedBooter|GradleWorkerMain).*")) {
            return;
        }
        Path folder = Paths.get(argument);
        String includes = setting(folder, "includes");
        String testTimeLimit = setting(folder, "test-time-limit");
        Notes notes = new Notes(folder, includes == null ? null : new Coverage(includes, instrumentation));
        if (testTimeLimit != null) {
            Watchdog.start(notes, Long.parseLong(testTimeLimit));
            // The build's own JaCoCo may see the classes after this transformer, and would not recognise them.
            if (!Coverage.isStartedByTheBuild()) {
                instrumentation.addTransformer(new LoopStopper(folder.resolveSibling("copy").toRealPath()));
            }
        }
        Hooks.listener = notes;
        instrumentation.addTransformer(new HookWeaver());
        RefusedWrites.watch(instrumentation);
    }

    private static String setting(Path folder, String name) throws IOException {
        Path file = folder.resolve(name);
        return Files.exists(file) ? new String(Files.readAllBytes(file), StandardCharsets.UTF_8) : null;
    }
}
