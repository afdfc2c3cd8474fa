package fixpick;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.StringJoiner;

/** The lines that Fixpick and its JVMs exchange: a word, then fields in base64, with tabs between. */
final class Fields {
    private Fields() {}

    static String line(String word, Object... fields) {
        StringJoiner line = new StringJoiner("\t").add(word);
        for (Object field : fields) {
            byte[] bytes = field instanceof byte[] ? (byte[]) field : String.valueOf(field).getBytes(StandardCharsets.UTF_8);
            line.add(Base64.getEncoder().encodeToString(bytes));
        }
        return line.toString();
    }

    /** The word comes first. */
    static String[] read(String line) {
        String[] fields = line.split("\t", -1);
        for (int index = 1; index < fields.length; index++) {
            fields[index] = new String(Base64.getDecoder().decode(fields[index]), StandardCharsets.UTF_8);
        }
        return fields;
    }
}
