package timetable.feed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class CsvParserTest {
    @Test
    void readsFieldsByColumnName() {
        CsvRow row = parse("ID,Zone\n HAR , 2\n").get(0);
        assertEquals("HAR", row.text("id"));
        assertEquals(2, row.integer("zone"));
    }

    @Test
    void quotedFieldsHoldCommasAndQuotes() {
        assertEquals("Pier \"B\", east", parse("name\n\"Pier \"\"B\"\", east\"").get(0).text("name"));
    }

    @Test
    void skipsBlankLines() {
        assertEquals(2, parse("id\n\na\n\nb\n").size());
    }

    @Test
    void acceptsAByteOrderMarkAndCarriageReturns() {
        assertEquals("a", parse("\uFEFFid\r\n\"a\"\r\n").get(0).text("id"));
    }

    @Test
    void trailingFieldsMayBeLeftOut() {
        assertTrue(parse("id,open\na\n").get(0).flag("open", true));
    }

    @Test
    void rejectsExtraFields() {
        assertEquals(2, assertThrows(FeedException.class, () -> parse("id\na,b\n")).line());
    }

    @Test
    void rejectsAnUnclosedQuote() {
        assertEquals("test.csv", assertThrows(FeedException.class, () -> parse("id\n\"a\n")).file());
    }

    @Test
    void countsLinesInsideQuotes() {
        CsvRow row = parse("zone\n\"a\nb\"\nfar\n").get(1);
        FeedException error = assertThrows(FeedException.class, () -> row.integer("zone"));
        assertEquals("test.csv:4: zone is not a number: far", error.getMessage());
    }

    private static List<CsvRow> parse(String text) {
        return CsvParser.parse("test.csv", text);
    }
}
