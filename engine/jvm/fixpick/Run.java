package fixpick;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** One run of some tests in the warm JVM. It restores the system properties, locale and time zone afterwards. */
final class Run {
    /** How long the tests get to stop once their time is up. */
    private static final long GRACE_MILLISECONDS = 1_500;
    private static final long POLL_MILLISECONDS = 20;
    /**
     * How many loop iterations count as spinning. CPU time alone is not enough: a test that gets further with a fix may
     * be busy loading a library for the first time.
     */
    private static final long LAPS_OF_A_SPIN = 100_000;
    private final ClassLoader loader;
    private final List<String> ids;

    Run(ClassLoader loader, List<String> ids) {
        this.loader = loader;
        this.ids = ids;
    }

    /**
     * Runs the tests. Returns "done", "timed-out", or "stuck" if they cannot be stopped and this JVM must be replaced.
     * The first limit is on CPU time in loops, so it can be short: neither a test that sleeps nor a busy machine uses
     * it up. The second is on wall-clock time.
     */
    String within(long busyMilliseconds, long milliseconds) throws InterruptedException, ExecutionException {
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        FutureTask<Void> tests = new FutureTask<>(this::runAll);
        Thread thread = new Thread(tests, "main");
        thread.setContextClassLoader(loader);
        Guard.isTimeUp = false;
        Guard.laps = 0;
        thread.start();
        try {
            if (endsWithin(thread, busyMilliseconds, milliseconds)) {
                tests.get();
                return "done";
            }
            Guard.isTimeUp = true;
            thread.interrupt();
            thread.join(GRACE_MILLISECONDS);
            return thread.isAlive() ? "stuck" : "timed-out";
        } finally {
            // This also ends loops that a test left running in other threads.
            Guard.isTimeUp = true;
            System.setProperties(properties);
            Locale.setDefault(locale);
            TimeZone.setDefault(zone);
            Server.silence();
        }
    }

    // Thread.getId is deprecated, but its successor, threadId, is not in JDK 8.
    @SuppressWarnings("deprecation")
    private static boolean endsWithin(Thread thread, long busyMilliseconds, long milliseconds) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(milliseconds);
        for (thread.join(POLL_MILLISECONDS); thread.isAlive(); thread.join(POLL_MILLISECONDS)) {
            long busy = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
            boolean spins = Guard.laps > LAPS_OF_A_SPIN && TimeUnit.NANOSECONDS.toMillis(busy) > busyMilliseconds;
            if (spins || System.nanoTime() > deadline) {
                return false;
            }
        }
        return true;
    }

    private Void runAll() throws ReflectiveOperationException {
        // The JUnit Platform runs any set of tests at once. JUnit 4 and TestNG run one class at a time.
        Map<String, List<String>> batches = new LinkedHashMap<>();
        for (String id : ids) {
            String batch = id.startsWith(Platform.NAME) ? Platform.NAME : id.split("#")[0];
            batches.computeIfAbsent(batch, first -> new ArrayList<>()).add(id.split(":", 2)[1]);
        }
        Platform.forgetEngines();
        for (Map.Entry<String, List<String>> batch : batches.entrySet()) {
            if (batch.getKey().startsWith(Platform.NAME)) {
                Platform.run(batch.getValue(), loader);
            } else if (batch.getKey().startsWith(JUnit4.NAME)) {
                JUnit4.run(batch.getValue(), loader);
            } else {
                TestNg.run(batch.getValue(), loader);
            }
        }
        return null;
    }
}
