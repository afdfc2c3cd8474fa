package fixpick;

import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Listens to and runs JUnit 4 tests, including the JUnit 3 tests that JUnit 4 runs. */
final class JUnit4 {
    static final String NAME = "junit4";
    /** For more tests than this, running their whole class once is quicker than setting it up for each. */
    private static final int MOST_RUN_ALONE = 3;
    /** The exception or {@link #SKIPPED} for each running test, by id. A test that ends without an entry has passed. */
    private static final Map<String, Object> VERDICTS = new ConcurrentHashMap<>();
    private static final Object SKIPPED = new Object();

    private JUnit4() {}

    static void hear(String method, Object argument, Listener listener) throws Exception {
        boolean isFailure = method.equals("fireTestFailure");
        boolean hasDescription = isFailure || method.equals("fireTestAssumptionFailed");
        Object description = hasDescription ? Calls.on(argument, "getDescription") : argument;
        String className = (String) Calls.on(description, "getClassName");
        Object name = Calls.on(description, "getMethodName");
        Test test = new Test(NAME + ":" + className + "#" + (name == null ? "" : name), className, name == null ? "" : name.toString());
        if (method.equals("fireTestStarted")) {
            VERDICTS.remove(test.id);
            listener.started(test);
        } else if (isFailure && name == null) {
            listener.finished(test, "failed", (Throwable) Calls.on(argument, "getException"));
        } else if (hasDescription) {
            VERDICTS.putIfAbsent(test.id, isFailure ? Calls.on(argument, "getException") : SKIPPED);
        } else {
            Object verdict = VERDICTS.remove(test.id);
            String status = verdict == null ? "passed" : verdict == SKIPPED ? "skipped" : "failed";
            listener.finished(test, status, verdict instanceof Throwable ? (Throwable) verdict : null);
        }
    }

    /** Runs the tests with these ids, which must all belong to one class. */
    static void run(List<String> ids, ClassLoader loader) throws ReflectiveOperationException {
        Class<?> tested = loader.loadClass(ids.get(0).split("#")[0]);
        Object core = loader.loadClass("org.junit.runner.JUnitCore").getConstructor().newInstance();
        Class<?> requests = loader.loadClass("org.junit.runner.Request");
        if (ids.size() > MOST_RUN_ALONE || ids.contains(tested.getName() + "#")) {
            Calls.on(core, "run", Calls.onClass(requests, "aClass", tested));
            return;
        }
        for (String id : ids) {
            Class<?> descriptions = loader.loadClass("org.junit.runner.Description");
            Object description = Calls.onClass(descriptions, "createTestDescription", tested, id.split("#", 2)[1], new Annotation[0]);
            // A filter changes the request that it is applied to, so each needs its own.
            Calls.on(core, "run", Calls.on(Calls.onClass(requests, "aClass", tested), "filterWith", description));
        }
    }
}
