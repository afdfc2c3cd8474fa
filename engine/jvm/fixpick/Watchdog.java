package fixpick;

import java.util.concurrent.TimeUnit;

/** Ends a JVM in which a test hangs, and notes where. */
final class Watchdog {
    private Watchdog() {}

    static void start(Notes notes, long seconds) {
        Thread thread = new Thread(() -> watch(notes, TimeUnit.SECONDS.toNanos(seconds)), "Fixpick's watchdog");
        thread.setDaemon(true);
        thread.start();
    }

    private static void watch(Notes notes, long nanoseconds) {
        try {
            while (System.nanoTime() - notes.lastHeard < nanoseconds) {
                Thread.sleep(200);
            }
            Throwable place = new Error("hangs");
            place.setStackTrace(notes.testThread.getStackTrace());
            notes.write("hung", Test.trace(place));
            Runtime.getRuntime().halt(1);
        } catch (Exception stopped) {
            // The limit on the whole build still holds.
            stopped.printStackTrace();
        }
    }
}
