package timetable.routing;

import java.time.LocalDate;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import timetable.calendar.ServiceTime;
import timetable.network.Mode;
import timetable.network.Route;
import timetable.network.Stop;

/** What a passenger asks for. A query is immutable: each option returns a changed copy. */
public final class Query {
    private static final int DEFAULT_MAX_CHANGES = 3;
    private static final int DEFAULT_MAX_WALK = 10;

    private final String origin;
    private final String destination;
    private final LocalDate date;
    private final int time;
    private final Set<Mode> modes = EnumSet.allOf(Mode.class);
    private int maxChanges = DEFAULT_MAX_CHANGES;
    private int maxWalk = DEFAULT_MAX_WALK;
    private boolean stepFree;

    private Query(String origin, String destination, LocalDate date, int time) {
        this.origin = origin;
        this.destination = destination;
        this.date = date;
        this.time = time;
    }

    /** Asks for journeys between two stop ids that leave at the given time or later. */
    public static Query of(String origin, String destination, LocalDate date, String time) {
        if (origin.equals(destination)) {
            throw new IllegalArgumentException("origin and destination are the same");
        }
        return new Query(origin, destination, Objects.requireNonNull(date, "date"), ServiceTime.parse(time));
    }

    public Query withMaxChanges(int changes) {
        if (changes < 0) {
            throw new IllegalArgumentException("changes must not be negative");
        }
        Query copy = copy();
        copy.maxChanges = changes;
        return copy;
    }

    /** Limits each single walk to so many minutes. */
    public Query withMaxWalk(int minutes) {
        if (minutes < 0) {
            throw new IllegalArgumentException("minutes must not be negative");
        }
        Query copy = copy();
        copy.maxWalk = minutes;
        return copy;
    }

    /** Boards and alights only at stops without steps. */
    public Query withoutSteps() {
        Query copy = copy();
        copy.stepFree = true;
        return copy;
    }

    public Query avoiding(Mode mode) {
        Query copy = copy();
        copy.modes.remove(mode);
        return copy;
    }

    public String origin() {
        return origin;
    }

    public String destination() {
        return destination;
    }

    public LocalDate date() {
        return date;
    }

    public int time() {
        return time;
    }

    public int maxChanges() {
        return maxChanges;
    }

    public int maxWalk() {
        return maxWalk;
    }

    boolean allows(Route route) {
        return modes.contains(route.mode());
    }

    boolean allows(Stop stop) {
        return !stepFree || stop.isStepFree();
    }

    private Query copy() {
        return leavingAt(time);
    }

    /** The same question for another time on the same service day. */
    Query leavingAt(int newTime) {
        Query copy = new Query(origin, destination, date, newTime);
        copy.modes.retainAll(modes);
        copy.maxChanges = maxChanges;
        copy.maxWalk = maxWalk;
        copy.stepFree = stepFree;
        return copy;
    }
}
