package timetable.routing;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import timetable.network.Footpath;
import timetable.network.Stop;
import timetable.network.StopTime;
import timetable.network.Transfers;
import timetable.network.Trip;

/**
 * The state of one search, which goes in rounds of one more ride each. Arrivals by vehicle and on foot are kept
 * apart, because only the first may be followed by a walk and only the second may board at once.
 */
final class Search {
    private final Query query;
    private final Transfers transfers;
    private final List<Trip> trips;
    private final Map<Stop, Label> byVehicle = new HashMap<>();
    private final Map<Stop, Label> onFoot = new HashMap<>();
    private Map<Stop, List<Label>> frontier = new HashMap<>();

    Search(Query query, Transfers transfers, List<Trip> trips, Stop origin) {
        this.query = query;
        this.transfers = transfers;
        this.trips = trips;
        Label start = Label.origin(origin, query.time());
        onFoot.put(origin, start);
        advanceTo(List.of(start));
    }

    /** Takes one more ride from every stop the last round reached, and tells whether that gained anything. */
    boolean nextRound() {
        Map<Stop, Label> improved = new LinkedHashMap<>();
        for (Trip trip : trips) {
            if (query.allows(trip.route())) {
                scan(trip, improved);
            }
        }
        advanceTo(improved.values());
        return !improved.isEmpty();
    }

    /** The earliest arrival at a stop found so far. */
    Optional<Label> best(Stop stop) {
        return Stream.of(byVehicle.get(stop), onFoot.get(stop))
                .filter(Objects::nonNull)
                .min(Comparator.comparingInt(Label::time));
    }

    private void scan(Trip trip, Map<Stop, Label> improved) {
        Label boarded = null;
        int boardIndex = 0;
        for (int i = 0; i <= trip.lastIndex(); i++) {
            StopTime call = trip.call(i);
            if (!query.allows(call.stop())) {
                continue;
            }
            if (boarded == null) {
                boarded = waitingFor(call);
                boardIndex = i;
            } else if (improves(byVehicle, call.stop(), call.arrival())) {
                Label label = boarded.then(Leg.ride(trip, boardIndex, i));
                byVehicle.put(call.stop(), label);
                improved.put(call.stop(), label);
            }
        }
    }

    private Label waitingFor(StopTime call) {
        for (Label label : frontier.getOrDefault(call.stop(), List.of())) {
            if (canBoard(label, call)) {
                return label;
            }
        }
        return null;
    }

    private boolean canBoard(Label label, StopTime call) {
        if (call.departure() < label.time()) {
            return false;
        }
        return !label.alighted() || transfers.connects(call.stop(), label.time(), call.departure());
    }

    private void advanceTo(Collection<Label> reached) {
        frontier = new HashMap<>();
        for (Label label : reached) {
            mark(label);
            for (Footpath path : transfers.footpathsFrom(label.stop(), query.maxWalk())) {
                Label walked = label.then(Leg.walk(path, label.time()));
                if (query.allows(path.to()) && improves(onFoot, path.to(), walked.time())) {
                    onFoot.put(path.to(), walked);
                    mark(walked);
                }
            }
        }
    }

    private void mark(Label label) {
        frontier.computeIfAbsent(label.stop(), stop -> new ArrayList<>()).add(label);
    }

    private static boolean improves(Map<Stop, Label> best, Stop stop, int time) {
        Label known = best.get(stop);
        return known == null || time < known.time();
    }
}
