package fixpick;

import java.lang.instrument.ClassFileTransformer;
import java.nio.file.Path;
import java.security.ProtectionDomain;

/** Lets the watchdog end a test that loops for ever, so that it fails and the build goes on to the other tests. */
public final class LoopStopper implements ClassFileTransformer {
    /** The start of a stopped test's error message. The engine recognises such a test by this text. */
    static final String STOPPED = "Fixpick stopped this test";
    /** The error message for the test that is being stopped, or null if there is none. */
    static volatile String reason;
    private final String project;

    /** Only the classes that are loaded from below {@code project} are instrumented. */
    LoopStopper(Path project) {
        this.project = project.toUri().getPath();
    }

    public static void check() {
        String message = reason;
        if (message != null) {
            throw new Error(message);
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        // Another loader's classes may not be able to see this one.
        if (loader != ClassLoader.getSystemClassLoader() || domain == null || domain.getCodeSource() == null) {
            return null;
        }
        try {
            boolean isOfProject = domain.getCodeSource().getLocation().toURI().getPath().startsWith(project);
            return isOfProject ? Guard.woven(bytes, "fixpick/LoopStopper") : null;
        } catch (java.net.URISyntaxException notAFile) {
            return null;
        }
    }
}
