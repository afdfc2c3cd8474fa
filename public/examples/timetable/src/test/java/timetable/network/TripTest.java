package timetable.network;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class TripTest {
    private final Stop east = new Stop("E", "East", 1, true);
    private final Stop west = new Stop("W", "West", 1, true);
    private final Route route = new Route("r", "3", Mode.BUS, false);

    @Test
    void endsAtItsLastCall() {
        assertEquals(west, trip(600, 620).terminus());
    }

    @Test
    void needsTwoCalls() {
        assertThrows(IllegalArgumentException.class, () -> new Trip(route, "week", List.of(new StopTime(east, 0, 0))));
    }

    @Test
    void timeMustNotRunBackwards() {
        assertThrows(IllegalArgumentException.class, () -> trip(620, 600));
    }

    @Test
    void nightTripsCarryOverToTheNextDay() {
        assertFalse(trip(1400, 1439).runsPastMidnight());
        assertTrue(trip(1430, 1450).runsPastMidnight());
        assertEquals(10, trip(1430, 1450).seenFromNextDay().call(1).arrival());
    }

    private Trip trip(int start, int end) {
        return new Trip(route, "week", List.of(new StopTime(east, start, start), new StopTime(west, end, end)));
    }
}
