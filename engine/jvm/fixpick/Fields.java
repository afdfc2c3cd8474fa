package fixpick;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.StringJoiner;

/** The line format that Fixpick and its JVMs exchange: a keyword, then base64 fields, all separated by tabs. */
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

    /** Decodes a line. The first element is the keyword, and the rest are the fields. */
    static String[] read(String line) {
        String[] fields = line.split("\t", -1);
        for (int index = 1; index < fields.length; index++) {
            fields[index] = new String(Base64.getDecoder().decode(fields[index]), StandardCharsets.UTF_8);
        }
        return fields;
    }
}
