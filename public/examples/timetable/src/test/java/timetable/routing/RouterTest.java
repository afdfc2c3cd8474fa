package timetable.routing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static timetable.SampleFeed.HOLIDAY;
import static timetable.SampleFeed.SUNDAY;
import static timetable.SampleFeed.TUESDAY;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import timetable.SampleFeed;
import timetable.calendar.ServiceTime;
import timetable.feed.Feed;
import timetable.network.Mode;

class RouterTest {
    private final Feed feed = SampleFeed.feed();
    private final Router router = new Router(feed.network(), feed.calendar());

    @Test
    void boardsAVehicleLeavingAtTheRequestedTime() {
        assertEquals("09:22", arrival(Query.of("HAR", "UNI", TUESDAY, "09:00")));
    }

    @Test
    void waitsForTheNextVehicle() {
        assertEquals("09:42", arrival(Query.of("HAR", "UNI", TUESDAY, "09:01")));
    }

    @Test
    void changesVehicles() {
        Journey journey = router.route(Query.of("HAR", "HOS", TUESDAY, "09:00")).get(0);
        assertEquals(1, journey.changes());
        assertEquals(9, journey.waitingTime());
    }

    @Test
    void changesTwice() {
        assertEquals("09:59", arrival(Query.of("HAR", "LAK", TUESDAY, "09:00")));
    }

    @Test
    void skipsAConnectionThatIsTooTight() {
        assertEquals("10:52", arrival(Query.of("MKT", "AIR", TUESDAY, "09:20").avoiding(Mode.BUS)));
    }

    @Test
    void offersASlowerJourneyWithFewerChanges() {
        List<Journey> journeys = router.route(Query.of("HAR", "AIR", TUESDAY, "11:00"));
        assertEquals(List.of(1, 0), journeys.stream().map(Journey::changes).collect(Collectors.toList()));
    }

    @Test
    void respectsTheLimitOnChanges() {
        assertEquals(List.of(), router.route(Query.of("HAR", "LAK", TUESDAY, "09:00").withMaxChanges(1)));
    }

    @Test
    void walksTheWholeWay() {
        assertEquals("09:04", arrival(Query.of("HAR", "PIE", TUESDAY, "09:00")));
    }

    @Test
    void respectsTheLimitOnWalking() {
        assertEquals(List.of(), router.route(Query.of("MKT", "ISL", TUESDAY, "09:00").withMaxWalk(3)));
    }

    @Test
    void avoidsAMode() {
        assertEquals("12:10", arrival(Query.of("HAR", "AIR", TUESDAY, "11:00").avoiding(Mode.TRAIN)));
    }

    @Test
    void ridesThroughAStopWithStepsButDoesNotAlight() {
        assertEquals("09:36", arrival(Query.of("HAR", "HOS", TUESDAY, "09:00").withoutSteps()));
        assertEquals(List.of(), router.route(Query.of("HAR", "MIL", TUESDAY, "09:00").withoutSteps()));
    }

    @Test
    void usesTheWeekendTimetableOnAHoliday() {
        assertEquals("08:36", arrival(Query.of("HAR", "HOS", HOLIDAY, "06:00")));
    }

    @Test
    void catchesANightBusFromTheDayBefore() {
        assertEquals("01:12", arrival(Query.of("HAR", "UNI", SUNDAY, "00:30")));
    }

    @Test
    void rejectsAnUnknownStop() {
        assertThrows(IllegalArgumentException.class, () -> router.route(Query.of("HAR", "ZOO", TUESDAY, "09:00")));
    }

    private String arrival(Query query) {
        return ServiceTime.format(router.route(query).get(0).arrival());
    }
}
