package fixpick;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Listens to and runs tests of TestNG 6 and 7. */
final class TestNg {
    static final String NAME = "testng";
    private static final int SUCCESS = 1;
    private static final int FAILURE = 2;
    private static final int SKIP = 3;
    private static final int STARTED = 16;
    /** How often each method has ended, which tells the runs of a data provider apart. */
    private static final Map<String, Integer> RUNS = new ConcurrentHashMap<>();
    /**
     * The last result that was reported. TestNG 6 passes each result through two hooked methods, and it must count
     * once.
     */
    private static volatile Object lastEnded;

    private TestNg() {}

    static void hear(Object result, Listener listener) throws Exception {
        if (result == lastEnded) {
            return;
        }
        String className = (String) Calls.on(Calls.on(result, "getTestClass"), "getName");
        String method = (String) Calls.on(Calls.on(result, "getMethod"), "getMethodName");
        String id = NAME + ":" + className + "#" + method;
        int run = RUNS.getOrDefault(id, 0) + 1;
        String index = run > 1 || ((Object[]) Calls.on(result, "getParameters")).length > 0 ? "[" + run + "]" : "";
        Test test = new Test(id + index, className, method + index);
        int status = (Integer) Calls.on(result, "getStatus");
        if (status == STARTED) {
            listener.started(test);
            return;
        }
        lastEnded = result;
        RUNS.put(id, run);
        Throwable thrown = (Throwable) Calls.on(result, "getThrowable");
        listener.finished(test, status == SUCCESS ? "passed" : status == SKIP ? "skipped" : "failed", thrown);
    }

    /** A set-up that fails makes TestNG skip the tests, so it counts as a failure of their class. */
    static void hearOfSetUp(Object result, Listener listener) throws Exception {
        if ((Integer) Calls.on(result, "getStatus") == FAILURE) {
            String className = (String) Calls.on(Calls.on(result, "getTestClass"), "getName");
            listener.finished(new Test(NAME + ":" + className + "#", className, ""), "failed", (Throwable) Calls.on(result, "getThrowable"));
        }
    }

    /**
     * Runs the class that all these ids belong to. The whole class runs, since its methods may depend on each other.
     */
    static void run(List<String> ids, ClassLoader loader) throws ReflectiveOperationException {
        RUNS.clear();
        Object runner = loader.loadClass("org.testng.TestNG").getConstructor(boolean.class).newInstance(false);
        Class<?>[] classes = {loader.loadClass(ids.get(0).split("#")[0])};
        Calls.on(runner, "setTestClasses", (Object) classes);
        Calls.on(runner, "setVerbose", 0);
        Calls.on(runner, "run");
    }
}
