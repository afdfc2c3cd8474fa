package fixpick;

import java.net.URL;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/** Receives the calls that {@link HookWeaver} inserts into the test frameworks, and passes them to the listener. */
public final class Hooks implements BiConsumer<String, Map<Object, Object>> {
    /**
     * The jars that JUnit was loaded from. A build may put JUnit's launcher and engines in a class loader of its own,
     * outside the class path.
     */
    static final Set<URL> FRAMEWORK_JARS = ConcurrentHashMap.newKeySet();
    static volatile Listener listener;

    public Hooks() {}

    /** Takes an instrumented method's name, and its first two arguments as the key and the value of a one-entry map. */
    @Override
    public void accept(String method, Map<Object, Object> arguments) {
        Object first = arguments.keySet().iterator().next();
        try {
            if (method.startsWith("execution")) {
                Platform.hear(method, first, arguments.values().iterator().next(), listener);
            } else if (Platform.isRunning()) {
                // The JUnit Platform's engines for JUnit 4 and TestNG would report each test a second time.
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
