package timetable.calendar;

import java.time.LocalDate;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** All the services of a feed. */
public final class ServiceCalendar {
    private static final int LOOK_AHEAD_DAYS = 366;

    private final Map<String, Service> services = new LinkedHashMap<>();

    public void add(Service service) {
        if (services.putIfAbsent(service.id(), service) != null) {
            throw new IllegalArgumentException("duplicate service: " + service.id());
        }
    }

    public Service service(String id) {
        Service service = services.get(id);
        if (service == null) {
            throw new IllegalArgumentException("unknown service: " + id);
        }
        return service;
    }

    /** Returns the ids of the services that run on a date. */
    public Set<String> activeOn(LocalDate date) {
        Set<String> active = new HashSet<>();
        for (Service service : services.values()) {
            if (service.runsOn(date)) {
                active.add(service.id());
            }
        }
        return active;
    }

    /** Returns the first date from {@code from} on which a service runs, looking up to a year ahead. */
    public Optional<LocalDate> nextRun(String id, LocalDate from) {
        Service service = service(id);
        return from.datesUntil(from.plusDays(LOOK_AHEAD_DAYS)).filter(service::runsOn).findFirst();
    }
}
