package fixpick;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Stops a test that does not end, so that it fails. If the test cannot be stopped, this records its stack trace and
 * halts the JVM.
 */
final class Watchdog {
    private static final long POLL_MILLISECONDS = 250;
    /** The shorter time limit for a test that is inside a method in which another test had to be stopped. */
    private static final long SECONDS_IN_A_KNOWN_LOOP = 1;
    /** After this many seconds, a slow test's stack trace is recorded once a second. */
    private static final long SECONDS_BEFORE_A_NOTE = 3;
    /** How long a stopped test gets to end. */
    private static final long GRACE_SECONDS = 5;
    private final Notes notes;
    private final long testTimeLimit;
    /** The methods in which tests were stopped. */
    private final Set<String> endlessMethods = new HashSet<>();
    private long lastNoted;

    private Watchdog(Notes notes, long testTimeLimit) {
        this.notes = notes;
        this.testTimeLimit = testTimeLimit;
    }

    static void start(Notes notes, long seconds) {
        Thread thread = new Thread(new Watchdog(notes, seconds)::watch, "Fixpick's watchdog");
        thread.setDaemon(true);
        thread.start();
    }

    private static String traceOf(StackTraceElement[] frames) {
        Throwable place = new Error();
        place.setStackTrace(frames);
        return Test.printed(place);
    }

    private static String methodOf(StackTraceElement frame) {
        return frame.getClassName() + "." + frame.getMethodName();
    }

    private void watch() {
        try {
            while (hasTestGotOn()) {
                Thread.sleep(POLL_MILLISECONDS);
            }
            notes.write("hung");
            Runtime.getRuntime().halt(1);
        } catch (Exception stopped) {
            // Fixpick's timeout for the whole build still applies.
            stopped.printStackTrace();
        }
    }

    /** Stops the current test if its time is up. Returns false only if the test could not be stopped. */
    private boolean hasTestGotOn() throws Exception {
        long heard = notes.lastHeard;
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - heard);
        if (seconds < Math.min(testTimeLimit, SECONDS_IN_A_KNOWN_LOOP)) {
            return true;
        }
        StackTraceElement[] frames = notes.testThread.getStackTrace();
        if (notes.lastClass != null && seconds >= SECONDS_BEFORE_A_NOTE && seconds != lastNoted) {
            // Record the trace early, since Fixpick may end the build before the test's own limit is reached.
            lastNoted = seconds;
            notes.write("stands", traceOf(frames));
        }
        if (seconds < testTimeLimit && Arrays.stream(frames).map(Watchdog::methodOf).noneMatch(endlessMethods::contains)) {
            return true;
        }
        LoopStopper.reason = LoopStopper.STOPPED + " after " + seconds + " s, because it did not end";
        for (long polls = 0; polls < GRACE_SECONDS * 10 && notes.lastHeard == heard; polls++) {
            Thread.sleep(100);
        }
        if (notes.stoppedIn != null) {
            endlessMethods.add(methodOf(notes.stoppedIn));
        }
        return notes.lastHeard != heard;
    }
}
