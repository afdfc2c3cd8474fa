package fixpick;

import java.io.PrintWriter;
import java.io.StringWriter;

/** One test, or a class whose set-up failed, as any framework reports it. */
final class Test {
    /** The framework's name, a colon, and what its driver needs to run the test again. */
    final String id;
    final String className;
    /** The method's name, with an index for a case of a parameterised test. It is empty for a whole class. */
    final String method;

    Test(String id, String className, String method) {
        this.id = id;
        this.className = className;
        this.method = method;
    }

    /**
     * Returns the stack trace of a test that has just ended, followed by any refused writes. {@code thrown} is null if
     * the test passed.
     */
    static String trace(Throwable thrown) {
        String refusal = RefusedWrites.take(thrown == null);
        return thrown == null ? refusal : printed(thrown) + refusal;
    }

    /** Returns the start of a stack trace, as Java prints it. */
    static String printed(Throwable thrown) {
        StringWriter trace = new StringWriter();
        try {
            thrown.printStackTrace(new PrintWriter(trace));
        } catch (RuntimeException | Error brokenMessage) {
            return thrown.getClass().getName();
        }
        return trace.getBuffer().substring(0, Math.min(trace.getBuffer().length(), 30_000));
    }
}
