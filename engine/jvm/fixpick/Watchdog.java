package fixpick;

import java.util.concurrent.TimeUnit;

/** Ends a JVM in which a test hangs, and notes where. */
final class Watchdog {
    private static final long POLL_MILLISECONDS = 2_000;

    private Watchdog() {}

    static void start(Notes notes, long seconds) {
        Thread thread = new Thread(() -> watch(notes, TimeUnit.SECONDS.toNanos(seconds)), "Fixpick's watchdog");
        thread.setDaemon(true);
        thread.start();
    }

    private static String placeOf(Thread thread) {
        Throwable place = new Error();
        place.setStackTrace(thread.getStackTrace());
        return Test.trace(place);
    }

    private static void watch(Notes notes, long nanoseconds) {
        try {
            long quiet = 0;
            while (quiet < nanoseconds) {
                Thread.sleep(POLL_MILLISECONDS);
                quiet = System.nanoTime() - notes.lastHeard;
                // Fixpick may end the build before this limit is reached.
                if (TimeUnit.NANOSECONDS.toMillis(quiet) > POLL_MILLISECONDS && notes.lastClass != null) {
                    notes.write("stands", placeOf(notes.testThread));
                }
            }
            notes.write("stands", placeOf(notes.testThread));
            notes.write("hung");
            Runtime.getRuntime().halt(1);
        } catch (Exception stopped) {
            // The limit on the whole build still holds.
            stopped.printStackTrace();
        }
    }
}
