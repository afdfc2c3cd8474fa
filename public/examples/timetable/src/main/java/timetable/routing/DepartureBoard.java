package timetable.routing;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import timetable.calendar.ServiceCalendar;
import timetable.network.Network;
import timetable.network.Stop;
import timetable.network.StopTime;
import timetable.network.Trip;

/** Lists what leaves a stop next. */
public final class DepartureBoard {
    private final Network network;
    private final ServiceCalendar calendar;

    public DepartureBoard(Network network, ServiceCalendar calendar) {
        this.network = network;
        this.calendar = calendar;
    }

    /** Returns up to {@code limit} departures at the given time or later, each as a ride to its terminus. */
    public List<Leg> next(Stop stop, LocalDate date, int time, int limit) {
        if (limit < 1) {
            throw new IllegalArgumentException("limit must be positive");
        }
        List<Leg> rides = new ArrayList<>();
        for (Trip trip : network.tripsOn(date, calendar)) {
            for (int i = 0; i < trip.lastIndex(); i++) {
                StopTime call = trip.call(i);
                if (call.stop().equals(stop) && call.departure() >= time) {
                    rides.add(Leg.ride(trip, i, trip.lastIndex()));
                }
            }
        }
        rides.sort(Comparator.comparingInt(Leg::departure).thenComparing(leg -> leg.trip().route().displayName()));
        return List.copyOf(rides.subList(0, Math.min(limit, rides.size())));
    }
}
