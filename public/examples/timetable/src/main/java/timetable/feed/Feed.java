package timetable.feed;

import timetable.calendar.ServiceCalendar;
import timetable.fares.FareTable;
import timetable.network.Network;

/** Everything an operator publishes: where vehicles go, on which days and at what price. */
public final class Feed {
    private final Network network;
    private final ServiceCalendar calendar;
    private final FareTable fares;

    public Feed(Network network, ServiceCalendar calendar, FareTable fares) {
        this.network = network;
        this.calendar = calendar;
        this.fares = fares;
    }

    public Network network() {
        return network;
    }

    public ServiceCalendar calendar() {
        return calendar;
    }

    public FareTable fares() {
        return fares;
    }
}
