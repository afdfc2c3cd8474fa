package timetable.feed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static timetable.SampleFeed.HOLIDAY;
import static timetable.SampleFeed.TUESDAY;
import static timetable.SampleFeed.lines;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import timetable.SampleFeed;
import timetable.network.Network;
import timetable.network.Stop;

class FeedReaderTest {
    private final Map<String, String> files = SampleFeed.files();

    @Test
    void readsStops() {
        Stop mill = read().network().stop("MIL");
        assertEquals("Old Mill", mill.name());
        assertEquals(2, mill.zone());
        assertFalse(mill.isStepFree());
    }

    @Test
    void readsTransferTimes() {
        Network network = read().network();
        assertEquals(5, network.transfers().minimumAt(network.stop("CEN")));
    }

    @Test
    void readsHolidays() {
        assertEquals(Set.of("weekend"), read().calendar().activeOn(HOLIDAY));
    }

    @Test
    void expandsHeadwaysUpToTheLastStart() {
        files.put("trips.csv", lines("route,service,pattern,first,last,every", "t1,week,tram-out,06:00,07:00,20"));
        Feed feed = read();
        assertEquals(4, feed.network().tripsOn(TUESDAY, feed.calendar()).size());
    }

    @Test
    void reportsAMissingFile() {
        files.remove("routes.csv");
        assertEquals("routes.csv: file is missing", problem());
    }

    @Test
    void reportsAnUnknownStop() {
        files.put("transfers.csv", lines("from,to,minutes", "HAR,ZOO,3"));
        assertEquals("transfers.csv:2: unknown stop: ZOO", problem());
    }

    @Test
    void reportsADuplicateStop() {
        files.put("stops.csv", lines("id,name,zone", "A,East,1", "A,West,1"));
        assertEquals("stops.csv:3: duplicate stop: A", problem());
    }

    @Test
    void reportsAZeroHeadway() {
        files.put("trips.csv", lines("route,service,pattern,first,last,every", "t1,week,tram-out,06:00,07:00,0"));
        assertEquals("trips.csv:2: every must be between a minute and a day", problem());
    }

    private Feed read() {
        return new FeedReader(files).read();
    }

    private String problem() {
        return assertThrows(FeedException.class, this::read).getMessage();
    }
}
