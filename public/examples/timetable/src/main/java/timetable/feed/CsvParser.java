package timetable.feed;

import java.util.ArrayList;
import java.util.List;

/** Reads comma-separated text with a header line. A quoted field may hold commas, quotes and line breaks. */
final class CsvParser {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final String file;
    private final String text;
    private int position;
    private int line = 1;

    private CsvParser(String file, String text) {
        this.file = file;
        this.text = text.replace("\r\n", "\n");
        this.position = text.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
    }

    /** Returns the rows under the header, without blank lines. */
    static List<CsvRow> parse(String file, String text) {
        return new CsvParser(file, text).rows();
    }

    private List<CsvRow> rows() {
        List<CsvRow> rows = new ArrayList<>();
        List<String> header = null;
        while (!atEnd()) {
            int start = line;
            List<String> fields = readRecord();
            if (fields.size() == 1 && fields.get(0).isEmpty()) {
                continue;
            }
            if (header == null) {
                header = fields;
            } else if (fields.size() > header.size()) {
                throw new FeedException(file, start, "more fields than columns");
            } else {
                rows.add(new CsvRow(file, start, header, fields));
            }
        }
        return rows;
    }

    private List<String> readRecord() {
        List<String> fields = new ArrayList<>();
        do {
            fields.add(accept('"') ? readQuoted() : readPlain());
        } while (accept(','));
        if (!atEnd() && !accept('\n')) {
            throw new FeedException(file, line, "text after a closing quote");
        }
        line++;
        return fields;
    }

    private String readPlain() {
        int start = position;
        while (!atEnd() && text.charAt(position) != ',' && text.charAt(position) != '\n') {
            position++;
        }
        return text.substring(start, position).trim();
    }

    private String readQuoted() {
        int start = line;
        StringBuilder field = new StringBuilder();
        while (!atEnd()) {
            char next = text.charAt(position++);
            if (next == '"' && !accept('"')) {
                return field.toString();
            }
            if (next == '\n') {
                line++;
            }
            field.append(next);
        }
        throw new FeedException(file, start, "quote is never closed");
    }

    private boolean accept(char expected) {
        if (atEnd() || text.charAt(position) != expected) {
            return false;
        }
        position++;
        return true;
    }

    private boolean atEnd() {
        return position >= text.length();
    }
}
