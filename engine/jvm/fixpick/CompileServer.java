package fixpick;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Compiles one patch after another. It runs none of the project's code, so no patch can force a restart of the warm
 * javac.
 */
public final class CompileServer extends Server {
    private Compiler compiler;

    private CompileServer() {}

    public static void main(String[] arguments) throws IOException {
        new CompileServer().serve();
    }

    @Override
    void answer(String word, List<String> fields) throws Exception {
        if (word.equals("compile-against")) {
            compiler = new Compiler(fields);
            return;
        }
        // The name of one of the files' classes comes first, then the strictness, and then each file's path and text.
        Map<String, String> sources = new TreeMap<>();
        for (int at = 2; at < fields.size(); at += 2) {
            sources.put(fields.get(at), fields.get(at + 1));
        }
        try {
            Map<String, byte[]> classes = compiler.compile(sources, fields.get(0), fields.get(1).equals("Strict"));
            for (String warning : compiler.lastWarnings) {
                reply("warning", warning);
            }
            send(classes);
        } catch (Compiler.Rejected rejected) {
            reply("rejected", rejected.getMessage());
        }
    }

    private void send(Map<String, byte[]> classes) throws Exception {
        MessageDigest code = MessageDigest.getInstance("SHA-256");
        MessageDigest shape = MessageDigest.getInstance("SHA-256");
        for (Map.Entry<String, byte[]> compiled : classes.entrySet()) {
            code.update(ClassShape.codeOf(compiled.getValue()));
            // No other file can name an anonymous or local class.
            if (!compiled.getKey().matches(".*\\$\\d.*")) {
                shape.update(new ClassShape(compiled.getValue()).members.toString().getBytes(StandardCharsets.UTF_8));
            }
            reply("class", compiled.getKey(), compiled.getValue());
        }
        Base64.Encoder text = Base64.getEncoder();
        reply("compiled", text.encodeToString(code.digest()), text.encodeToString(shape.digest()));
    }
}
