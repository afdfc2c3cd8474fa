package fixpick;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * The base of the long-running helper JVMs. Each request is a line on standard input, and each reply a line on standard
 * output. Replies start with a mark, because the JVM itself may print there too.
 */
abstract class Server {
    private static final String REPLY_MARK = "\u0001";
    private final PrintStream replies = System.out;

    abstract void answer(String word, List<String> fields) throws Exception;

    /** Answers requests until Fixpick closes the pipe or dies, and then halts the JVM. */
    final void serve() throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        silence();
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            String[] request = Fields.read(line);
            try {
                answer(request[0], Arrays.asList(request).subList(1, request.length));
            } catch (Exception | LinkageError problem) {
                reply("broken", Test.trace(problem));
            }
        }
        Runtime.getRuntime().halt(0);
    }

    final synchronized void reply(String word, Object... fields) {
        byte[] line = (REPLY_MARK + Fields.line(word, fields) + "\n").getBytes(StandardCharsets.US_ASCII);
        replies.write(line, 0, line.length);
        replies.flush();
    }

    static void silence() {
        PrintStream nowhere = new PrintStream(new OutputStream() {
            @Override
            public void write(int single) {}

            @Override
            public void write(byte[] bytes, int start, int length) {}
        });
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(nowhere);
        System.setErr(nowhere);
    }
}
