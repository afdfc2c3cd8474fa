package timetable.routing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static timetable.SampleFeed.SATURDAY;
import static timetable.SampleFeed.TUESDAY;

import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import timetable.SampleFeed;
import timetable.calendar.ServiceTime;
import timetable.feed.Feed;

class DepartureBoardTest {
    private final Feed feed = SampleFeed.feed();
    private final DepartureBoard board = new DepartureBoard(feed.network(), feed.calendar());

    @Test
    void listsDeparturesInOrder() {
        assertEquals(List.of("09:12", "09:16", "09:20"), times("CEN", TUESDAY, "09:00"));
    }

    @Test
    void includesADepartureAtTheRequestedTime() {
        assertEquals(List.of("17:35"), times("PIE", TUESDAY, "17:35"));
    }

    @Test
    void leavesOutTripsThatEndAtTheStop() {
        assertEquals(List.of(), times("AIR", TUESDAY, "09:00"));
    }

    @Test
    void runsOnPastMidnight() {
        assertEquals(List.of("23:50", "00:50+1", "01:50+1"), times("HAR", SATURDAY, "23:00"));
    }

    private List<String> times(String stop, LocalDate date, String time) {
        return board.next(feed.network().stop(stop), date, ServiceTime.parse(time), 3).stream()
                .map(ride -> ServiceTime.format(ride.departure()))
                .collect(Collectors.toList());
    }
}
