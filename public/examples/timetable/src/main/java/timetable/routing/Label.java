package timetable.routing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import timetable.network.Stop;

/** One way of reaching a stop during a search, linked back to the origin. */
final class Label {
    private final Stop stop;
    private final int time;
    private final Leg leg;
    private final Label previous;

    private Label(Stop stop, int time, Leg leg, Label previous) {
        this.stop = stop;
        this.time = time;
        this.leg = leg;
        this.previous = previous;
    }

    static Label origin(Stop stop, int time) {
        return new Label(stop, time, null, null);
    }

    Label then(Leg next) {
        return new Label(next.to(), next.arrival(), next, this);
    }

    Stop stop() {
        return stop;
    }

    int time() {
        return time;
    }

    /** Tells whether the passenger has just got off a vehicle. */
    boolean alighted() {
        return leg != null && leg.isRide();
    }

    Journey toJourney() {
        List<Leg> legs = new ArrayList<>();
        for (Label label = this; label.leg != null; label = label.previous) {
            legs.add(label.leg);
        }
        Collections.reverse(legs);
        return new Journey(legs);
    }
}
