package timetable.network;

/** A walk between two nearby stops, timed from platform to platform. */
public final class Footpath {
    private final Stop from;
    private final Stop to;
    private final int minutes;

    public Footpath(Stop from, Stop to, int minutes) {
        if (minutes <= 0) {
            throw new IllegalArgumentException("a walk takes at least a minute");
        }
        this.from = from;
        this.to = to;
        this.minutes = minutes;
    }

    public Stop from() {
        return from;
    }

    public Stop to() {
        return to;
    }

    public int minutes() {
        return minutes;
    }

    public Footpath reversed() {
        return new Footpath(to, from, minutes);
    }
}
