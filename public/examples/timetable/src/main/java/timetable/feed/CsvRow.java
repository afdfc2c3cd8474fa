package timetable.feed;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** One record of a CSV file, read by column name. */
final class CsvRow {
    private final String file;
    private final int line;
    private final Map<String, String> values = new HashMap<>();

    CsvRow(String file, int line, List<String> header, List<String> fields) {
        this.file = file;
        this.line = line;
        for (int i = 0; i < fields.size(); i++) {
            values.put(header.get(i).toLowerCase(Locale.ROOT), fields.get(i));
        }
    }

    /** Tells whether the column exists and is filled in. */
    boolean has(String column) {
        return !values.getOrDefault(column, "").isEmpty();
    }

    String text(String column) {
        if (!has(column)) {
            throw error("missing " + column);
        }
        return values.get(column);
    }

    int integer(String column) {
        try {
            return Integer.parseInt(text(column));
        } catch (NumberFormatException e) {
            throw error(column + " is not a number: " + text(column));
        }
    }

    LocalDate date(String column) {
        try {
            return LocalDate.parse(text(column));
        } catch (DateTimeParseException e) {
            throw error(column + " is not a date: " + text(column));
        }
    }

    /** Reads {@code yes} or {@code no}; an empty field gives the fallback. */
    boolean flag(String column, boolean fallback) {
        if (!has(column)) {
            return fallback;
        }
        switch (text(column).toLowerCase(Locale.ROOT)) {
            case "yes":
                return true;
            case "no":
                return false;
            default:
                throw error(column + " must be yes or no");
        }
    }

    /** Runs an action on this row, and reports a value it rejects at this row's line. */
    void apply(Consumer<CsvRow> action) {
        try {
            action.accept(this);
        } catch (IllegalArgumentException e) {
            throw error(e.getMessage());
        }
    }

    FeedException error(String problem) {
        return new FeedException(file, line, problem);
    }
}
