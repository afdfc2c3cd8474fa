package fixpick;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.util.jar.JarFile;

/** Starts JaCoCo's agent in this JVM, unless the build has done so, and collects its coverage data. */
final class Coverage {
    /** The name of the class whose static method {@link #agentGetter} returns the running JaCoCo agent. */
    private String agentHolder = "org.jacoco.agent.rt.RT";
    private String agentGetter = "getAgent";

    Coverage(String includes, Instrumentation instrumentation) throws Exception {
        // The coverage of tests that run in parallel cannot be told apart.
        System.setProperty("junit.jupiter.execution.parallel.enabled", "false");
        if (isStartedByTheBuild()) {
            return;
        }
        File ownJar = new File(Coverage.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        JarFile jacoco = new JarFile(new File(ownJar.getParentFile(), "jacoco-agent.jar"));
        instrumentation.appendToSystemClassLoaderSearch(jacoco);
        String premain = jacoco.getManifest().getMainAttributes().getValue("Premain-Class");
        // Avoid JaCoCo's RT class, of which the project may bring another version. The internal package is safe,
        // because its name differs in each version.
        agentHolder = premain.substring(0, premain.lastIndexOf('.')) + ".Agent";
        agentGetter = "getInstance";
        Class.forName(premain)
            .getMethod("premain", String.class, Instrumentation.class)
            .invoke(null, "output=none,includes=" + includes, instrumentation);
    }

    /** Whether the build has added its own JaCoCo agent. A JVM can hold only one. */
    static boolean isStartedByTheBuild() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .anyMatch(argument -> argument.split("=")[0].matches("-javaagent:.*jacoco[^/\\\\]*\\.jar"));
    }

    /** Returns the coverage since the last call, in JaCoCo's exec format. */
    byte[] take() throws ClassNotFoundException {
        Class<?> holder = Class.forName(agentHolder, true, ClassLoader.getSystemClassLoader());
        return (byte[]) Calls.on(Calls.onClass(holder, agentGetter), "getExecutionData", true);
    }
}
