package timetable.feed;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import timetable.calendar.Service;
import timetable.calendar.ServiceCalendar;
import timetable.calendar.ServiceTime;
import timetable.network.Network;
import timetable.network.Route;
import timetable.network.Stop;
import timetable.network.StopTime;
import timetable.network.Trip;

/** Expands stopping patterns and their start times into the trips of a network. */
final class TripReader {
    private final Network network;
    private final ServiceCalendar calendar;
    private final Map<String, List<StopTime>> patterns = new HashMap<>();

    TripReader(Network network, ServiceCalendar calendar) {
        this.network = network;
        this.calendar = calendar;
    }

    /** Appends a call to its pattern. The offset is the arrival, in minutes from the start of the trip. */
    void readCall(CsvRow row) {
        Stop stop = network.stop(row.text("stop"));
        int offset = row.integer("offset");
        int dwell = row.has("dwell") ? row.integer("dwell") : 0;
        List<StopTime> calls = patterns.computeIfAbsent(row.text("pattern"), id -> new ArrayList<>());
        calls.add(new StopTime(stop, offset, offset + dwell));
    }

    /** Adds one trip or, if the row has a headway, one every so many minutes up to the last start. */
    void readTrips(CsvRow row) {
        Route route = network.route(row.text("route"));
        Service service = calendar.service(row.text("service"));
        List<StopTime> pattern = patterns.get(row.text("pattern"));
        if (pattern == null) {
            throw row.error("unknown pattern: " + row.text("pattern"));
        }
        for (int start : startTimes(row)) {
            List<StopTime> calls = new ArrayList<>();
            for (StopTime call : pattern) {
                calls.add(call.shiftedBy(start));
            }
            network.addTrip(new Trip(route, service.id(), calls));
        }
    }

    private static List<Integer> startTimes(CsvRow row) {
        int first = ServiceTime.parse(row.text("first"));
        if (!row.has("every")) {
            return List.of(first);
        }
        int headway = row.integer("every");
        int last = ServiceTime.parse(row.text("last"));
        if (headway <= 0 || headway > ServiceTime.MINUTES_PER_DAY) {
            throw row.error("every must be between a minute and a day");
        }
        if (last < first) {
            throw row.error("last is before first");
        }
        List<Integer> starts = new ArrayList<>();
        for (int start = first; start <= last; start += headway) {
            starts.add(start);
        }
        return starts;
    }
}
