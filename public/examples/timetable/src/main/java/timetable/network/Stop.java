package timetable.network;

import java.util.Objects;

/** A place where passengers board and alight. Stops are equal if their ids are. */
public final class Stop {
    private final String id;
    private final String name;
    private final int zone;
    private final boolean stepFree;

    /** Fare zones are rings, numbered outwards from 1. */
    public Stop(String id, String name, int zone, boolean stepFree) {
        if (zone < 1) {
            throw new IllegalArgumentException("zone must be at least 1");
        }
        this.id = Objects.requireNonNull(id, "id");
        this.name = Objects.requireNonNull(name, "name");
        this.zone = zone;
        this.stepFree = stepFree;
    }

    public String id() {
        return id;
    }

    public String name() {
        return name;
    }

    public int zone() {
        return zone;
    }

    public boolean isStepFree() {
        return stepFree;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Stop && id.equals(((Stop) other).id);
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
