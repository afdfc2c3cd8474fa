package timetable.fares;

import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import timetable.network.Route;
import timetable.network.Stop;
import timetable.routing.Journey;
import timetable.routing.Leg;

/** Works out the tickets for a journey. Rides share a zone ticket for as long as it is valid at boarding. */
public final class FareCalculator {
    private final FareTable table;

    public FareCalculator(FareTable table) {
        this.table = table;
    }

    /** Returns the zone tickets in order of use, then the supplements, which are never discounted. */
    public List<Ticket> ticketsFor(Journey journey, Passenger passenger) {
        List<Ticket> tickets = new ArrayList<>();
        if (passenger.travelsFree()) {
            return tickets;
        }
        List<Leg> rides = journey.rides();
        int first = 0;
        while (first < rides.size()) {
            int end = first + 1;
            while (end < rides.size() && fitOneTicket(rides.subList(first, end + 1))) {
                end++;
            }
            tickets.add(zoneTicket(rides.subList(first, end), passenger));
            first = end;
        }
        for (Leg ride : rides) {
            Route route = ride.trip().route();
            Money supplement = table.supplement(route);
            if (!supplement.isZero()) {
                tickets.add(Ticket.supplement(route, supplement));
            }
        }
        return tickets;
    }

    private boolean fitOneTicket(List<Leg> rides) {
        int elapsed = rides.get(rides.size() - 1).departure() - rides.get(0).departure();
        return elapsed <= table.validMinutes(width(zones(rides)));
    }

    private Ticket zoneTicket(List<Leg> rides, Passenger passenger) {
        IntSummaryStatistics zones = zones(rides);
        return Ticket.forZones(zones.getMin(), zones.getMax(), passenger.pays(table.price(width(zones))));
    }

    /** Every stop on the way counts, not only those at the ends. */
    private static IntSummaryStatistics zones(List<Leg> rides) {
        return rides.stream().flatMap(ride -> ride.stops().stream()).mapToInt(Stop::zone).summaryStatistics();
    }

    private static int width(IntSummaryStatistics zones) {
        return zones.getMax() - zones.getMin() + 1;
    }
}
