package timetable.routing;

import java.util.ArrayList;
import java.util.List;
import timetable.calendar.ServiceCalendar;
import timetable.network.Network;
import timetable.network.Stop;

/** Finds the journeys that are best by arrival time and number of rides. */
public final class Router {
    private final Network network;
    private final ServiceCalendar calendar;

    public Router(Network network, ServiceCalendar calendar) {
        this.network = network;
        this.calendar = calendar;
    }

    /** Returns journeys in order of arrival; a slower one is listed only if it takes fewer rides. */
    public List<Journey> route(Query query) {
        Stop origin = network.stop(query.origin());
        Stop destination = network.stop(query.destination());
        Search search = new Search(query, network.transfers(), network.tripsOn(query.date(), calendar), origin);

        List<Journey> journeys = new ArrayList<>();
        search.best(destination).ifPresent(label -> keepIfFaster(journeys, label));
        for (int changes = 0; changes <= query.maxChanges(); changes++) {
            if (!search.nextRound()) {
                break;
            }
            search.best(destination).ifPresent(label -> keepIfFaster(journeys, label));
        }
        return journeys;
    }

    /** Returns up to {@code limit} fastest journeys through the day, each arriving later than the one before. */
    public List<Journey> successive(Query query, int limit) {
        List<Journey> journeys = new ArrayList<>();
        List<Journey> found = route(query);
        while (!found.isEmpty()) {
            Journey next = found.get(0);
            int last = journeys.size() - 1;
            if (last >= 0 && journeys.get(last).arrival() == next.arrival()) {
                // Leaving later for the same arrival only saves waiting.
                journeys.set(last, next);
            } else if (journeys.size() < limit) {
                journeys.add(next);
            } else {
                break;
            }
            found = route(query.leavingAt(next.departure() + 1));
        }
        return journeys;
    }

    private static void keepIfFaster(List<Journey> journeys, Label label) {
        if (journeys.isEmpty() || label.time() < journeys.get(0).arrival()) {
            journeys.add(0, label.toJourney());
        }
    }
}
