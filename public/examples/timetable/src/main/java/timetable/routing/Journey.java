package timetable.routing;

import java.util.List;
import java.util.stream.Collectors;
import timetable.network.Stop;

/** A chain of legs, each starting where the one before ends. */
public final class Journey {
    private final List<Leg> legs;

    public Journey(List<Leg> legs) {
        if (legs.isEmpty()) {
            throw new IllegalArgumentException("a journey needs a leg");
        }
        for (int i = 1; i < legs.size(); i++) {
            Leg before = legs.get(i - 1);
            Leg after = legs.get(i);
            if (!before.to().equals(after.from()) || after.departure() < before.arrival()) {
                throw new IllegalArgumentException("legs do not join at " + before.to());
            }
        }
        this.legs = List.copyOf(legs);
    }

    public List<Leg> legs() {
        return legs;
    }

    /** The legs spent on a vehicle. */
    public List<Leg> rides() {
        return legs.stream().filter(Leg::isRide).collect(Collectors.toList());
    }

    public Stop origin() {
        return legs.get(0).from();
    }

    public Stop destination() {
        return legs.get(legs.size() - 1).to();
    }

    public int departure() {
        return legs.get(0).departure();
    }

    public int arrival() {
        return legs.get(legs.size() - 1).arrival();
    }

    public int duration() {
        return arrival() - departure();
    }

    public int changes() {
        return Math.max(0, rides().size() - 1);
    }

    /** The minutes spent standing between legs. */
    public int waitingTime() {
        return duration() - legs.stream().mapToInt(Leg::duration).sum();
    }
}
