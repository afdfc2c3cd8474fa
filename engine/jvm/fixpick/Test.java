package fixpick;

import java.io.PrintWriter;
import java.io.StringWriter;

/** One test, or a class whose set-up failed, as any framework reports it. */
final class Test {
    /** The framework's name, a colon, and what its driver needs to run the test again. */
    final String id;
    final String className;
    /** With an index for one of several runs. Empty for a whole class. */
    final String method;

    Test(String id, String className, String method) {
        this.id = id;
        this.className = className;
        this.method = method;
    }

    /** For a test that has just ended. `thrown` is null if it passed. */
    static String trace(Throwable thrown) {
        String refusal = RefusedWrites.take(thrown == null);
        if (thrown == null) {
            return refusal;
        }
        StringWriter trace = new StringWriter();
        try {
            thrown.printStackTrace(new PrintWriter(trace));
        } catch (RuntimeException | Error brokenMessage) {
            return thrown.getClass().getName();
        }
        return trace.getBuffer().substring(0, Math.min(trace.getBuffer().length(), 30_000)) + refusal;
    }
}
