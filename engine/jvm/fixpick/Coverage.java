package fixpick;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.util.jar.JarFile;

/** JaCoCo's agent in this JVM. */
final class Coverage {
    /** Has a static method that returns the running agent. */
    private String agentHolder = "org.jacoco.agent.rt.RT";
    private String agentGetter = "getAgent";

    Coverage(String includes, Instrumentation instrumentation) throws Exception {
        // Tests that run side by side cannot be told apart.
        System.setProperty("junit.jupiter.execution.parallel.enabled", "false");
        if (isStartedByTheBuild()) {
            return;
        }
        File ownJar = new File(Coverage.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        JarFile jacoco = new JarFile(new File(ownJar.getParentFile(), "jacoco-agent.jar"));
        instrumentation.appendToSystemClassLoaderSearch(jacoco);
        String premain = jacoco.getManifest().getMainAttributes().getValue("Premain-Class");
        // The project may bring another version's RT class. This package has a different name in each version.
        agentHolder = premain.substring(0, premain.lastIndexOf('.')) + ".Agent";
        agentGetter = "getInstance";
        Class.forName(premain)
            .getMethod("premain", String.class, Instrumentation.class)
            .invoke(null, "output=none,includes=" + includes, instrumentation);
    }

    /** A JVM can hold only one JaCoCo. */
    static boolean isStartedByTheBuild() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .anyMatch(argument -> argument.split("=")[0].matches("-javaagent:.*jacoco[^/\\\\]*\\.jar"));
    }

    /** What ran since the last call, in JaCoCo's exec format. */
    byte[] take() throws ClassNotFoundException {
        Class<?> holder = Class.forName(agentHolder, true, ClassLoader.getSystemClassLoader());
        return (byte[]) Calls.on(Calls.onClass(holder, agentGetter), "getExecutionData", true);
    }
}
