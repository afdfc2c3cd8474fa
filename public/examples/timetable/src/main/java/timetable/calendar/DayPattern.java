package timetable.calendar;

import java.time.DayOfWeek;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The days of the week on which a service runs. */
public final class DayPattern {
    private final Set<DayOfWeek> days;

    private DayPattern(Set<DayOfWeek> days) {
        this.days = days;
    }

    /** Parses days and ranges separated by spaces, such as {@code Mon-Wed Sat}. A range may wrap past Sunday. */
    public static DayPattern parse(String text) {
        Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
        for (String part : text.trim().split("\\s+")) {
            int dash = part.indexOf('-');
            if (dash < 0) {
                days.add(day(part));
            } else {
                addRange(days, day(part.substring(0, dash)), day(part.substring(dash + 1)));
            }
        }
        return new DayPattern(days);
    }

    public boolean includes(DayOfWeek day) {
        return days.contains(day);
    }

    @Override
    public String toString() {
        return days.stream().map(DayPattern::abbreviation).collect(Collectors.joining(" "));
    }

    private static void addRange(Set<DayOfWeek> days, DayOfWeek first, DayOfWeek last) {
        for (DayOfWeek day = first; day != last; day = day.plus(1)) {
            days.add(day);
        }
        days.add(last);
    }

    private static DayOfWeek day(String name) {
        for (DayOfWeek day : DayOfWeek.values()) {
            if (abbreviation(day).equalsIgnoreCase(name)) {
                return day;
            }
        }
        throw new IllegalArgumentException("not a day: " + name);
    }

    private static String abbreviation(DayOfWeek day) {
        return day.name().charAt(0) + day.name().substring(1, 3).toLowerCase(Locale.ROOT);
    }
}
