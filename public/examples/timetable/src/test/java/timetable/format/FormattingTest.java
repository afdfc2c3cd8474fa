package timetable.format;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static timetable.SampleFeed.SATURDAY;
import static timetable.SampleFeed.TUESDAY;
import static timetable.SampleFeed.lines;

import java.util.List;
import org.junit.jupiter.api.Test;
import timetable.JourneyPlanner;
import timetable.SampleFeed;
import timetable.fares.Passenger;
import timetable.routing.Query;

class FormattingTest {
    private final JourneyPlanner planner = JourneyPlanner.load(SampleFeed.files());

    @Test
    void padsColumnsToTheWidestCell() {
        assertEquals(lines("a    b", "ccc  dd"), new TextTable(2).row("a", "b").row("ccc", "dd").render());
    }

    @Test
    void alignsRight() {
        assertEquals(lines("a   1", "b  10"), new TextTable(2).alignRight(1).row("a", "1").row("b", "10").render());
    }

    @Test
    void rejectsARowOfTheWrongLength() {
        assertThrows(IllegalArgumentException.class, () -> new TextTable(2).row("a"));
    }

    @Test
    void summarisesAJourneyWithChanges() {
        assertEquals("09:00-09:59 (59 min), 2 changes, 4.50", summary(Query.of("HAR", "LAK", TUESDAY, "09:00")));
    }

    @Test
    void aWalkIsFree() {
        assertEquals("09:00-09:04 (4 min), direct, free", summary(Query.of("PIE", "HAR", TUESDAY, "09:00")));
    }

    @Test
    void summarisesAJourneyPastMidnight() {
        assertEquals("23:50-00:12+1 (22 min), direct, 3.20", summary(Query.of("HAR", "UNI", SATURDAY, "23:30")));
    }

    @Test
    void saysWhenNothingLeaves() {
        assertEquals("No more departures.\n", OfferFormatter.departures(List.of()));
    }

    private String summary(Query query) {
        return OfferFormatter.summary(planner.fastest(query, Passenger.ADULT).orElseThrow());
    }
}
