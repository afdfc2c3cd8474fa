package timetable.feed;

import java.util.Map;
import java.util.function.Consumer;
import timetable.calendar.DayPattern;
import timetable.calendar.Service;
import timetable.calendar.ServiceCalendar;
import timetable.fares.FareTable;
import timetable.fares.Money;
import timetable.network.Footpath;
import timetable.network.Mode;
import timetable.network.Network;
import timetable.network.Route;
import timetable.network.Stop;

/** Builds a feed from the contents of its CSV files, keyed by file name. */
public final class FeedReader {
    private final Map<String, String> files;

    public FeedReader(Map<String, String> files) {
        this.files = Map.copyOf(files);
    }

    /**
     * Reads and checks the whole feed.
     *
     * @throws FeedException at the first missing file, bad value or unknown reference
     */
    public Feed read() {
        ServiceCalendar calendar = readCalendar();
        Network network = new Network();
        required("stops.csv", row -> network.addStop(readStop(row)));
        required("routes.csv", row -> network.addRoute(readRoute(row)));
        optional("transfers.csv", row -> readTransfer(row, network));

        TripReader trips = new TripReader(network, calendar);
        required("patterns.csv", trips::readCall);
        required("trips.csv", trips::readTrips);
        return new Feed(network, calendar, readFares());
    }

    private ServiceCalendar readCalendar() {
        ServiceCalendar calendar = new ServiceCalendar();
        required("services.csv", row -> {
            DayPattern days = DayPattern.parse(row.text("days"));
            calendar.add(new Service(row.text("id"), days, row.date("first"), row.date("last")));
        });
        optional("exceptions.csv", row -> {
            Service service = calendar.service(row.text("service"));
            if (row.flag("runs", false)) {
                service.addDate(row.date("date"));
            } else {
                service.cancelDate(row.date("date"));
            }
        });
        return calendar;
    }

    private static Stop readStop(CsvRow row) {
        return new Stop(row.text("id"), row.text("name"), row.integer("zone"), row.flag("step_free", true));
    }

    private static Route readRoute(CsvRow row) {
        return new Route(row.text("id"), row.text("name"), Mode.parse(row.text("mode")), row.flag("express", false));
    }

    /** A row from a stop to itself gives the time needed to change there; any other row is a footpath. */
    private static void readTransfer(CsvRow row, Network network) {
        Stop from = network.stop(row.text("from"));
        Stop to = network.stop(row.text("to"));
        int minutes = row.integer("minutes");
        if (from.equals(to)) {
            network.transfers().setMinimum(from, minutes);
        } else {
            network.transfers().addFootpath(new Footpath(from, to, minutes));
        }
    }

    private FareTable readFares() {
        FareTable fares = new FareTable();
        required("fares.csv", row ->
                fares.addBand(row.integer("zones"), Money.parse(row.text("price")), row.integer("valid_minutes")));
        optional("supplements.csv", row ->
                fares.setExpressSupplement(Mode.parse(row.text("mode")), Money.parse(row.text("price"))));
        return fares;
    }

    private void required(String file, Consumer<CsvRow> action) {
        if (!files.containsKey(file)) {
            throw new FeedException(file, 0, "file is missing");
        }
        optional(file, action);
    }

    private void optional(String file, Consumer<CsvRow> action) {
        for (CsvRow row : CsvParser.parse(file, files.getOrDefault(file, ""))) {
            row.apply(action);
        }
    }
}
