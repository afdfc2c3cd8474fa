package timetable.network;

/** One call of a vehicle at a stop, in minutes since the start of the service day. */
public final class StopTime {
    private final Stop stop;
    private final int arrival;
    private final int departure;

    public StopTime(Stop stop, int arrival, int departure) {
        if (departure < arrival) {
            throw new IllegalArgumentException("leaves " + stop + " before arriving");
        }
        this.stop = stop;
        this.arrival = arrival;
        this.departure = departure;
    }

    public Stop stop() {
        return stop;
    }

    public int arrival() {
        return arrival;
    }

    public int departure() {
        return departure;
    }

    /** Returns the same call so many minutes later. */
    public StopTime shiftedBy(int minutes) {
        return new StopTime(stop, arrival + minutes, departure + minutes);
    }
}
