package fixpick;

import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Writes down how the build set up this JVM, and each test's result. Every line is flushed, since the JVM may crash. */
final class Notes implements Listener {
    private final Path folder;
    private final Coverage coverage;
    private final Set<String> running = new HashSet<>();
    private Writer file;
    private long lastEnd = System.nanoTime();
    volatile String lastClass;
    volatile long lastHeard = System.nanoTime();
    /** The frame of the loop in which a test was last stopped. */
    volatile StackTraceElement stoppedIn;
    volatile Thread testThread = Thread.currentThread();

    /** `coverage` is null if none is wanted. */
    Notes(Path folder, Coverage coverage) {
        this.folder = folder;
        this.coverage = coverage;
    }

    @Override
    public synchronized void started(Test test) throws Exception {
        LoopStopper.reason = null;
        testThread = Thread.currentThread();
        lastHeard = System.nanoTime();
        write("started", test.id, test.className, test.method);
        // What ran before a class's first test set up all of them.
        if (coverage != null && running.isEmpty() && !test.className.equals(lastClass)) {
            write("coverage", "class:" + test.className, coverage.take());
        }
        lastClass = test.className;
        running.add(test.id);
    }

    /** The time since the last test counts as this one's, so that it includes its set-up. */
    @Override
    public synchronized void finished(Test test, String status, Throwable thrown) throws Exception {
        long now = System.nanoTime();
        LoopStopper.reason = null;
        StackTraceElement[] frames = thrown == null ? new StackTraceElement[0] : thrown.getStackTrace();
        if (frames.length > 1 && frames[0].getClassName().equals(LoopStopper.class.getName())) {
            stoppedIn = frames[1];
            thrown.setStackTrace(Arrays.copyOfRange(frames, 1, frames.length));
        }
        write(status, test.id, test.className, test.method, (now - lastEnd) / 1_000_000, Test.trace(thrown));
        lastEnd = now;
        lastHeard = now;
        running.add(test.id);
        if (coverage != null) {
            byte[] ran = coverage.take();
            // Of tests that run side by side, any may have run a line.
            for (String id : running) {
                write("coverage", id, ran);
            }
        }
        running.remove(test.id);
    }

    synchronized void write(String word, Object... fields) throws Exception {
        if (file == null) {
            Path path = Files.createTempFile(folder, System.currentTimeMillis() + "-", ".notes");
            file = Files.newBufferedWriter(path, StandardCharsets.UTF_8);
            describeJvm();
        }
        file.write(Fields.line(word, fields) + "\n");
        file.flush();
    }

    /** At the first test, when the build has finished setting the JVM up. */
    private void describeJvm() throws Exception {
        for (String argument : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
            write("argument", argument);
        }
        for (String key : System.getProperties().stringPropertyNames()) {
            write("property", key, System.getProperty(key));
        }
        for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
            write("variable", variable.getKey(), variable.getValue());
        }
        for (URL jar : Hooks.FRAMEWORK_JARS) {
            write("framework", Paths.get(jar.toURI()));
        }
        // Surefire switches them on through the class loader, and not by an argument.
        write("assertions", Notes.class.desiredAssertionStatus());
    }
}
