package fixpick;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.util.jar.JarFile;

/** JaCoCo's agent in this JVM. */
final class Coverage {
    Coverage(String includes, Instrumentation instrumentation) throws Exception {
        // Tests that run side by side cannot be told apart.
        System.setProperty("junit.jupiter.execution.parallel.enabled", "false");
        if (isStartedByTheBuild()) {
            return;
        }
        File ownJar = new File(Coverage.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        JarFile jacoco = new JarFile(new File(ownJar.getParentFile(), "jacoco-agent.jar"));
        instrumentation.appendToSystemClassLoaderSearch(jacoco);
        Class.forName(jacoco.getManifest().getMainAttributes().getValue("Premain-Class"))
            .getMethod("premain", String.class, Instrumentation.class)
            .invoke(null, "output=none,includes=" + includes, instrumentation);
    }

    /** A JVM can hold only one JaCoCo. */
    private static boolean isStartedByTheBuild() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .anyMatch(argument -> argument.split("=")[0].matches("-javaagent:.*jacoco[^/\\\\]*\\.jar"));
    }

    /** What ran since the last call, in JaCoCo's exec format. */
    byte[] take() throws ClassNotFoundException {
        Class<?> runtime = Class.forName("org.jacoco.agent.rt.RT", true, ClassLoader.getSystemClassLoader());
        return (byte[]) Calls.on(Calls.onClass(runtime, "getAgent"), "getExecutionData", true);
    }
}
