package fixpick;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs tests with one patch after another. */
public final class TestServer extends Server implements Listener {
    private final List<URL> loadedAfresh = new ArrayList<>();
    /** A folder of resources that hide the project's own in the next run. */
    private final List<URL> loadedFirst = new ArrayList<>();
    /** The classes that were sent since the last run. */
    private Map<String, byte[]> patched = new HashMap<>();

    private TestServer() {}

    public static void main(String[] arguments) throws IOException {
        TestServer server = new TestServer();
        Hooks.listener = server;
        server.serve();
    }

    @Override
    void answer(String word, List<String> fields) throws Exception {
        switch (word) {
            case "property":
                System.setProperty(fields.get(0), fields.get(1));
                break;
            case "load-afresh":
                loadedAfresh.add(new File(fields.get(0)).toURI().toURL());
                break;
            case "load-first":
                loadedFirst.add(new File(fields.get(0)).toURI().toURL());
                break;
            case "class":
                patched.put(fields.get(0), Base64.getDecoder().decode(fields.get(1)));
                break;
            case "run":
                run(Long.parseLong(fields.get(0)), Long.parseLong(fields.get(1)), fields.subList(2, fields.size()));
                break;
            default:
                throw new IllegalArgumentException(word);
        }
    }

    private void run(long busyMilliseconds, long milliseconds, List<String> ids) throws Exception {
        loadedFirst.addAll(loadedAfresh);
        try (ProjectLoader loader = new ProjectLoader(loadedFirst.toArray(new URL[0]), patched)) {
            loadedFirst.clear();
            patched = new HashMap<>();
            String ending = new Run(loader, ids).within(busyMilliseconds, milliseconds);
            reply(ending, Thread.activeCount(), loader.hasPatchTakenEffect());
        }
    }

    @Override
    public void started(Test test) {}

    @Override
    public void finished(Test test, String status, Throwable thrown) {
        reply(status, test.id, test.className, test.method, 0, Test.trace(thrown));
    }
}
