package fixpick;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Answers requests for the signatures of the classes on a class path, without loading those classes. */
public final class SignatureServer extends Server {
    private Signatures signatures;

    private SignatureServer() {}

    public static void main(String[] arguments) throws IOException {
        new SignatureServer().serve();
    }

    @Override
    void answer(String word, List<String> fields) throws Exception {
        if (word.equals("look-in")) {
            signatures = new Signatures(Arrays.asList("-proc:none", "-cp", String.join(File.pathSeparator, fields)));
        } else {
            reply("rows", signatures.rowsWithNames(fields.get(0)));
        }
    }
}
