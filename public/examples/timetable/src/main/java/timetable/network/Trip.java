package timetable.network;

import java.util.ArrayList;
import java.util.List;
import timetable.calendar.ServiceTime;

/** One run of a vehicle along a route. */
public final class Trip {
    private final Route route;
    private final String serviceId;
    private final List<StopTime> calls;

    public Trip(Route route, String serviceId, List<StopTime> calls) {
        if (calls.size() < 2) {
            throw new IllegalArgumentException("a trip needs at least two calls");
        }
        for (int i = 1; i < calls.size(); i++) {
            if (calls.get(i).arrival() < calls.get(i - 1).departure()) {
                throw new IllegalArgumentException("time runs backwards at " + calls.get(i).stop());
            }
        }
        this.route = route;
        this.serviceId = serviceId;
        this.calls = List.copyOf(calls);
    }

    public Route route() {
        return route;
    }

    public String serviceId() {
        return serviceId;
    }

    public List<StopTime> calls() {
        return calls;
    }

    public StopTime call(int index) {
        return calls.get(index);
    }

    public int lastIndex() {
        return calls.size() - 1;
    }

    /** The stop at which the trip ends. */
    public Stop terminus() {
        return call(lastIndex()).stop();
    }

    /** Tells whether the trip is still under way when the next day starts. */
    public boolean runsPastMidnight() {
        return call(lastIndex()).arrival() >= ServiceTime.MINUTES_PER_DAY;
    }

    /** Returns this trip with its times counted from the start of the next day. */
    public Trip seenFromNextDay() {
        List<StopTime> shifted = new ArrayList<>();
        for (StopTime call : calls) {
            shifted.add(call.shiftedBy(-ServiceTime.MINUTES_PER_DAY));
        }
        return new Trip(route, serviceId, shifted);
    }
}
