package timetable.routing;

import java.util.ArrayList;
import java.util.List;
import timetable.network.Footpath;
import timetable.network.Stop;
import timetable.network.Trip;

/** A part of a journey spent on one vehicle or on foot. */
public final class Leg {
    private final Trip trip;
    private final List<Stop> stops;
    private final int departure;
    private final int arrival;

    private Leg(Trip trip, List<Stop> stops, int departure, int arrival) {
        this.trip = trip;
        this.stops = List.copyOf(stops);
        this.departure = departure;
        this.arrival = arrival;
    }

    /** A ride between two calls of a trip, given by their indices. */
    public static Leg ride(Trip trip, int board, int alight) {
        if (alight <= board) {
            throw new IllegalArgumentException("a ride must go forwards");
        }
        List<Stop> stops = new ArrayList<>();
        for (int i = board; i <= alight; i++) {
            stops.add(trip.call(i).stop());
        }
        return new Leg(trip, stops, trip.call(board).departure(), trip.call(alight).arrival());
    }

    public static Leg walk(Footpath path, int start) {
        return new Leg(null, List.of(path.from(), path.to()), start, start + path.minutes());
    }

    public boolean isRide() {
        return trip != null;
    }

    /** The trip ridden; a walk has none. */
    public Trip trip() {
        if (trip == null) {
            throw new IllegalStateException("a walk has no trip");
        }
        return trip;
    }

    public List<Stop> stops() {
        return stops;
    }

    public int departure() {
        return departure;
    }

    public int arrival() {
        return arrival;
    }

    public Stop from() {
        return stops.get(0);
    }

    public Stop to() {
        return stops.get(stops.size() - 1);
    }

    public int duration() {
        return arrival - departure;
    }
}
