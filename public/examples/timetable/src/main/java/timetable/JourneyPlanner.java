package timetable;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import timetable.calendar.ServiceTime;
import timetable.fares.FareCalculator;
import timetable.fares.Offer;
import timetable.fares.Passenger;
import timetable.feed.Feed;
import timetable.feed.FeedReader;
import timetable.format.OfferFormatter;
import timetable.network.Network;
import timetable.network.Stop;
import timetable.routing.DepartureBoard;
import timetable.routing.Journey;
import timetable.routing.Query;
import timetable.routing.Router;

/** The entry point of the library: plans, prices and describes journeys over one feed. */
public final class JourneyPlanner {
    private final Network network;
    private final Router router;
    private final DepartureBoard board;
    private final FareCalculator fares;

    public JourneyPlanner(Feed feed) {
        this.network = feed.network();
        this.router = new Router(network, feed.calendar());
        this.board = new DepartureBoard(network, feed.calendar());
        this.fares = new FareCalculator(feed.fares());
    }

    /** Builds a planner from the contents of a feed's CSV files, keyed by file name. */
    public static JourneyPlanner load(Map<String, String> files) {
        return new JourneyPlanner(new FeedReader(files).read());
    }

    /** Returns the journeys worth taking with their prices, earliest arrival first. */
    public List<Offer> plan(Query query, Passenger passenger) {
        return priced(router.route(query), passenger);
    }

    /** Returns the offer that arrives first. */
    public Optional<Offer> fastest(Query query, Passenger passenger) {
        return plan(query, passenger).stream().findFirst();
    }

    /** Returns the cheapest of the planned offers; a tie goes to the earlier arrival. */
    public Optional<Offer> cheapest(Query query, Passenger passenger) {
        return plan(query, passenger).stream().min(Comparator.comparing(Offer::price));
    }

    /** Returns the next few offers through the day, in order of departure. */
    public List<Offer> upcoming(Query query, Passenger passenger, int limit) {
        return priced(router.successive(query, limit), passenger);
    }

    /** Describes the fastest offer in plain text. */
    public String describe(Query query, Passenger passenger) {
        return fastest(query, passenger).map(OfferFormatter::itinerary).orElse("No journey found.\n");
    }

    /** Lists the next departures from a stop in plain text. */
    public String departures(String stopId, LocalDate date, String time, int limit) {
        Stop stop = network.stop(stopId);
        return OfferFormatter.departures(board.next(stop, date, ServiceTime.parse(time), limit));
    }

    /** Finds stops by part of their name. */
    public List<Stop> findStops(String text) {
        return network.search(text);
    }

    private List<Offer> priced(List<Journey> journeys, Passenger passenger) {
        List<Offer> offers = new ArrayList<>();
        for (Journey journey : journeys) {
            offers.add(new Offer(journey, fares.ticketsFor(journey, passenger)));
        }
        return offers;
    }
}
