package timetable.network;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The ways of getting from one vehicle to the next: changing within a stop, or walking to another. */
public final class Transfers {
    /** The minutes needed to change at a stop that has no figure of its own. */
    public static final int DEFAULT_MINIMUM = 2;

    private final Map<Stop, Integer> minimums = new HashMap<>();
    private final Map<Stop, List<Footpath>> footpaths = new HashMap<>();

    public void setMinimum(Stop stop, int minutes) {
        if (minutes < 0) {
            throw new IllegalArgumentException("transfer time must not be negative");
        }
        minimums.put(stop, minutes);
    }

    /** The minutes needed to change vehicles at a stop. */
    public int minimumAt(Stop stop) {
        return minimums.getOrDefault(stop, DEFAULT_MINIMUM);
    }

    /** Tells whether a passenger who alights at a stop has time to board another vehicle there. */
    public boolean connects(Stop stop, int arrival, int departure) {
        int available = departure - arrival;
        int needed = minimumAt(stop);
        return available > needed;
    }

    /** Adds a footpath in both directions. */
    public void addFootpath(Footpath path) {
        footpaths.computeIfAbsent(path.from(), stop -> new ArrayList<>()).add(path);
        footpaths.computeIfAbsent(path.to(), stop -> new ArrayList<>()).add(path.reversed());
    }

    /** Returns the footpaths from a stop that take no longer than the limit. */
    public List<Footpath> footpathsFrom(Stop stop, int maxMinutes) {
        List<Footpath> result = new ArrayList<>();
        for (Footpath path : footpaths.getOrDefault(stop, List.of())) {
            if (path.minutes() <= maxMinutes) {
                result.add(path);
            }
        }
        return result;
    }
}
