package timetable.network;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import timetable.calendar.ServiceCalendar;

/** The stops, routes and trips of a feed. */
public final class Network {
    private final Map<String, Stop> stops = new LinkedHashMap<>();
    private final Map<String, Route> routes = new LinkedHashMap<>();
    private final List<Trip> trips = new ArrayList<>();
    private final Transfers transfers = new Transfers();

    public void addStop(Stop stop) {
        if (stops.putIfAbsent(stop.id(), stop) != null) {
            throw new IllegalArgumentException("duplicate stop: " + stop.id());
        }
    }

    public void addRoute(Route route) {
        if (routes.putIfAbsent(route.id(), route) != null) {
            throw new IllegalArgumentException("duplicate route: " + route.id());
        }
    }

    public void addTrip(Trip trip) {
        trips.add(trip);
    }

    public Stop stop(String id) {
        Stop stop = stops.get(id);
        if (stop == null) {
            throw new IllegalArgumentException("unknown stop: " + id);
        }
        return stop;
    }

    public Route route(String id) {
        Route route = routes.get(id);
        if (route == null) {
            throw new IllegalArgumentException("unknown route: " + id);
        }
        return route;
    }

    public Transfers transfers() {
        return transfers;
    }

    /** Returns the trips on the move on a date, including those left over from the night before. */
    public List<Trip> tripsOn(LocalDate date, ServiceCalendar calendar) {
        Set<String> today = calendar.activeOn(date);
        Set<String> yesterday = calendar.activeOn(date.minusDays(1));
        List<Trip> running = new ArrayList<>();
        for (Trip trip : trips) {
            if (today.contains(trip.serviceId())) {
                running.add(trip);
            }
            if (trip.runsPastMidnight() && yesterday.contains(trip.serviceId())) {
                running.add(trip.seenFromNextDay());
            }
        }
        return running;
    }

    /** Returns the stops whose name contains the text in any case, in alphabetical order. */
    public List<Stop> search(String text) {
        String wanted = text.trim().toLowerCase(Locale.ROOT);
        return stops.values().stream()
                .filter(stop -> stop.name().toLowerCase(Locale.ROOT).contains(wanted))
                .sorted(Comparator.comparing(Stop::name))
                .collect(Collectors.toList());
    }
}
