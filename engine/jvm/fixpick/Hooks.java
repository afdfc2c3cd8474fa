package fixpick;

import java.net.URL;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/** Where the woven frameworks call in. */
public final class Hooks implements BiConsumer<String, Map<Object, Object>> {
    /** A build may add JUnit's launcher and engines to a class loader of its own. */
    static final Set<URL> FRAMEWORK_JARS = ConcurrentHashMap.newKeySet();
    static volatile Listener listener;

    public Hooks() {}

    /** Takes a woven method's name, and its first two arguments as a key and a value. */
    @Override
    public void accept(String method, Map<Object, Object> arguments) {
        Object first = arguments.keySet().iterator().next();
        try {
            if (method.startsWith("execution")) {
                Platform.hear(method, first, arguments.values().iterator().next(), listener);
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
