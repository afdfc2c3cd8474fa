package timetable.fares;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import timetable.SampleFeed;
import timetable.network.Mode;
import timetable.network.Route;
import timetable.network.Stop;
import timetable.network.StopTime;
import timetable.network.Trip;
import timetable.routing.Journey;
import timetable.routing.Leg;

class FareCalculatorTest {
    private static final Route BUS = new Route("b", "8", Mode.BUS, false);
    private static final Route EXPRESS = new Route("x", "X1", Mode.TRAIN, true);

    private final FareCalculator calculator = new FareCalculator(SampleFeed.feed().fares());

    @Test
    void pricesOneZone() {
        assertEquals("[Zone 1 2.10]", tickets(Passenger.ADULT, ride(BUS, 600, 1, 1)));
    }

    @Test
    void countsZonesPassedThrough() {
        assertEquals("[Zones 1-2 3.20]", tickets(Passenger.ADULT, ride(BUS, 600, 2, 1, 2)));
    }

    @Test
    void theWidestBandCoversLongerRides() {
        assertEquals("[Zones 1-5 4.50]", tickets(Passenger.ADULT, ride(BUS, 600, 1, 5)));
    }

    @Test
    void ridesShareATicketUpToItsLastMinute() {
        assertEquals("[Zones 1-2 3.20]", tickets(Passenger.ADULT, ride(BUS, 600, 1, 1), ride(BUS, 660, 1, 2)));
    }

    @Test
    void anExpiredTicketNeedsASecond() {
        assertEquals("[Zone 1 2.10, Zones 1-2 3.20]",
                tickets(Passenger.ADULT, ride(BUS, 600, 1, 1), ride(BUS, 661, 1, 2)));
    }

    @Test
    void supplementsAreNotDiscounted() {
        assertEquals("[Zone 1 1.05, Supplement for Train X1 1.50]", tickets(Passenger.CHILD, ride(EXPRESS, 600, 1, 1)));
    }

    @Test
    void infantsNeedNoTicket() {
        assertEquals("[]", tickets(Passenger.INFANT, ride(EXPRESS, 600, 1, 3)));
    }

    @Test
    void passengersAreGroupedByAge() {
        assertEquals(Passenger.INFANT, Passenger.ofAge(4));
        assertEquals(Passenger.CHILD, Passenger.ofAge(5));
        assertEquals(Passenger.ADULT, Passenger.ofAge(16));
        assertEquals(Passenger.SENIOR, Passenger.ofAge(65));
    }

    private String tickets(Passenger passenger, Leg... legs) {
        return calculator.ticketsFor(new Journey(List.of(legs)), passenger).toString();
    }

    /** A ride that calls in each of the zones, five minutes apart. */
    private static Leg ride(Route route, int start, int... zones) {
        List<StopTime> calls = new ArrayList<>();
        for (int zone : zones) {
            int time = start + 5 * calls.size();
            calls.add(new StopTime(new Stop("Z" + zone, "Ring " + zone, zone, true), time, time));
        }
        return Leg.ride(new Trip(route, "week", calls), 0, zones.length - 1);
    }
}
