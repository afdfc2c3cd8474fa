package timetable;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static timetable.SampleFeed.SUNDAY;
import static timetable.SampleFeed.TUESDAY;
import static timetable.SampleFeed.lines;

import java.util.List;
import org.junit.jupiter.api.Test;
import timetable.fares.Money;
import timetable.fares.Offer;
import timetable.fares.Passenger;
import timetable.format.OfferFormatter;
import timetable.routing.Query;

class JourneyPlannerTest {
    private final JourneyPlanner planner = JourneyPlanner.load(SampleFeed.files());

    @Test
    void describesADirectRide() {
        assertEquals(lines(
                "09:00-09:22 (22 min), direct, 3.20",
                "09:00-09:22  Tram 1  Harbour to University",
                "Zones 1-2  3.20"),
                planner.describe(Query.of("HAR", "UNI", TUESDAY, "08:50"), Passenger.ADULT));
    }

    @Test
    void describesAVisitToTheHospital() {
        assertEquals(lines(
                "10:05-10:36 (31 min), 1 change, 2.20",
                "10:05-10:11  Tram 1  Market Square to Central Station",
                "10:20-10:36  Bus 40  Central Station to Hospital",
                "Zones 1-2  2.20"),
                planner.describe(Query.of("MKT", "HOS", TUESDAY, "10:00"), Passenger.SENIOR));
    }

    @Test
    void describesADayTripToTheIsland() {
        assertEquals(lines(
                "09:05-10:10 (1 h 5 min), 1 change, 2.25",
                "09:05-09:27  Tram 1   University to Harbour",
                "09:27-09:31  Walk     Harbour to Ferry Pier",
                "09:35-10:10  Ferry 7  Ferry Pier to North Island",
                "Zones 1-3  2.25"),
                planner.describe(Query.of("UNI", "ISL", TUESDAY, "09:00"), Passenger.CHILD));
    }

    @Test
    void describesTheMorningRunToTheAirport() {
        assertEquals(lines(
                "08:05-08:34 (29 min), 1 change, 6.00",
                "08:05-08:11  Tram 1    Market Square to Central Station",
                "08:16-08:34  Train X2  Central Station to Airport",
                "Zones 1-3                4.50",
                "Supplement for Train X2  1.50"),
                planner.describe(Query.of("MKT", "AIR", TUESDAY, "08:00"), Passenger.ADULT));
    }

    @Test
    void describesTheLastJourneyToTheLake() {
        assertEquals(lines(
                "20:00-20:52 (52 min), 2 changes, 3.15",
                "20:00-20:11  Tram 1  Harbour to Central Station",
                "20:20-20:36  Bus 40  Central Station to Hospital",
                "20:38-20:52  Bus 52  Hospital to Lakeside",
                "Zones 1-3  3.15"),
                planner.describe(Query.of("HAR", "LAK", TUESDAY, "19:55"), Passenger.SENIOR));
    }

    @Test
    void theCheapestOfferNeedNotBeTheFastest() {
        Query query = Query.of("HAR", "AIR", TUESDAY, "11:00");
        assertEquals(Money.parse("6.00"), planner.fastest(query, Passenger.ADULT).orElseThrow().price());
        assertEquals(Money.parse("4.50"), planner.cheapest(query, Passenger.ADULT).orElseThrow().price());
    }

    @Test
    void upcomingOffersLeaveAsLateAsTheyCan() {
        List<Offer> offers = planner.upcoming(Query.of("HAR", "HOS", TUESDAY, "09:10"), Passenger.ADULT, 2);
        assertEquals(2, offers.size());
        assertEquals("09:20-10:06 (46 min), 1 change, 3.20", OfferFormatter.summary(offers.get(0)));
        assertEquals("10:00-10:36 (36 min), 1 change, 3.20", OfferFormatter.summary(offers.get(1)));
    }

    @Test
    void saysWhenThereIsNoJourney() {
        assertEquals("No journey found.\n", planner.describe(Query.of("HAR", "ISL", SUNDAY, "09:00"), Passenger.ADULT));
    }

    @Test
    void listsDepartures() {
        assertEquals(lines(
                "08:12  Tram 1    University",
                "08:16  Train X2  Airport",
                "08:16  Tram 1    Harbour"),
                planner.departures("CEN", TUESDAY, "08:10", 3));
    }

    @Test
    void findsStopsByName() {
        assertEquals("[Ferry Pier, University]", planner.findStops("ER").toString());
    }
}
