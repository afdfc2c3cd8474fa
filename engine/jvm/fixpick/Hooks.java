package fixpick;

import java.net.URL;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Where the woven frameworks call in. */
public final class Hooks {
    /** A build may add JUnit's launcher and engines to a class loader of its own. */
    static final Set<URL> FRAMEWORK_JARS = ConcurrentHashMap.newKeySet();
    static volatile Listener listener;

    private Hooks() {}

    public static void hear(String method, Object first, Object second) {
        try {
            if (method.startsWith("execution")) {
                Platform.hear(method, first, second, listener);
            } else if (Platform.isRunning()) {
                // Its engines for JUnit 4 and TestNG report each test a second time.
                return;
            } else if (method.startsWith("fireTest")) {
                JUnit4.hear(method, first, listener);
            } else if (method.contains("Configuration")) {
                TestNg.hearOfSetUp(first, listener);
            } else {
                TestNg.hear(first, listener);
            }
        } catch (Exception problem) {
            // The tests must go on as if Fixpick were not there.
            problem.printStackTrace();
        }
    }
}
