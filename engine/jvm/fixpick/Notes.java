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

/**
 * Writes the agent's notes file: how the build configured this JVM, and each test's result and coverage. Every line is
 * flushed, since the JVM may crash.
 */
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

    /** {@code coverage} is null if coverage is not measured. */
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
        // Code that ran before a class's first test is set-up for all tests of that class.
        if (coverage != null && running.isEmpty() && !test.className.equals(lastClass)) {
            write("coverage", "class:" + test.className, coverage.take());
        }
        lastClass = test.className;
        running.add(test.id);
    }

    /** Records a result. The test's time counts from the end of the previous test, so that it includes its set-up. */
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
            // If tests run in parallel, any of them may have run a line.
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

    /**
     * Records this JVM's configuration. It is called at the first test, when the build has finished setting up the JVM.
     */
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
        // Surefire enables assertions through the class loader, and not with a JVM argument.
        write("assertions", Notes.class.desiredAssertionStatus());
    }
}
