package timetable.format;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Lays out rows of text in columns, for a fixed-width font. */
public final class TextTable {
    private static final String GAP = "  ";

    private final int[] widths;
    private final boolean[] rightAligned;
    private final List<List<String>> rows = new ArrayList<>();

    public TextTable(int columns) {
        this.widths = new int[columns];
        this.rightAligned = new boolean[columns];
    }

    public TextTable alignRight(int column) {
        rightAligned[column] = true;
        return this;
    }

    public TextTable row(String... cells) {
        if (cells.length != widths.length) {
            throw new IllegalArgumentException("expected " + widths.length + " cells, got " + cells.length);
        }
        for (int i = 0; i < cells.length; i++) {
            widths[i] = Math.max(widths[i], cells[i].length());
        }
        rows.add(List.of(cells));
        return this;
    }

    /** Returns one line for each row, without trailing spaces. */
    public String render() {
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringJoiner line = new StringJoiner(GAP);
            for (int i = 0; i < row.size(); i++) {
                line.add(pad(row.get(i), i));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }

    private String pad(String cell, int column) {
        String padding = " ".repeat(widths[column] - cell.length());
        return rightAligned[column] ? padding + cell : cell + padding;
    }
}
