package timetable.calendar;

import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;

/** A weekly pattern over a period, with single dates added or cancelled. */
public final class Service {
    private final String id;
    private final DayPattern days;
    private final LocalDate first;
    private final LocalDate last;
    private final Map<LocalDate, Boolean> exceptions = new HashMap<>();

    /** Both ends of the period are included. */
    public Service(String id, DayPattern days, LocalDate first, LocalDate last) {
        if (last.isBefore(first)) {
            throw new IllegalArgumentException("service " + id + " ends before it starts");
        }
        this.id = id;
        this.days = days;
        this.first = first;
        this.last = last;
    }

    public String id() {
        return id;
    }

    /** Makes the service run on a date, even one outside its period. */
    public void addDate(LocalDate date) {
        exceptions.put(date, true);
    }

    /** Stops the service from running on a date. */
    public void cancelDate(LocalDate date) {
        exceptions.put(date, false);
    }

    public boolean runsOn(LocalDate date) {
        Boolean exception = exceptions.get(date);
        if (exception != null) {
            return exception;
        }
        if (date.isBefore(first) || date.isAfter(last)) {
            return false;
        }
        return days.includes(date.getDayOfWeek());
    }
}
