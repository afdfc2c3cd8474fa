package timetable.format;

import java.util.List;
import timetable.calendar.ServiceTime;
import timetable.fares.Offer;
import timetable.fares.Ticket;
import timetable.network.Trip;
import timetable.routing.Journey;
import timetable.routing.Leg;

/** Writes offers and departures as plain text. */
public final class OfferFormatter {
    private OfferFormatter() {
    }

    /** One line with the times, the number of changes and the price. */
    public static String summary(Offer offer) {
        Journey journey = offer.journey();
        String price = offer.price().isZero() ? "free" : offer.price().toString();
        return times(journey.departure(), journey.arrival())
                + " (" + ServiceTime.formatDuration(journey.duration()) + "), " + changes(journey) + ", " + price;
    }

    /** The summary followed by every leg and ticket. */
    public static String itinerary(Offer offer) {
        TextTable legs = new TextTable(3);
        for (Leg leg : offer.journey().legs()) {
            String means = leg.isRide() ? leg.trip().route().displayName() : "Walk";
            legs.row(times(leg.departure(), leg.arrival()), means, leg.from().name() + " to " + leg.to().name());
        }
        TextTable tickets = new TextTable(2).alignRight(1);
        for (Ticket ticket : offer.tickets()) {
            tickets.row(ticket.name(), ticket.price().toString());
        }
        return summary(offer) + "\n" + legs.render() + tickets.render();
    }

    /** One line for each departure: its time, route and terminus. */
    public static String departures(List<Leg> rides) {
        if (rides.isEmpty()) {
            return "No more departures.\n";
        }
        TextTable table = new TextTable(3);
        for (Leg ride : rides) {
            Trip trip = ride.trip();
            table.row(ServiceTime.format(ride.departure()), trip.route().displayName(), trip.terminus().name());
        }
        return table.render();
    }

    private static String times(int departure, int arrival) {
        return ServiceTime.format(departure) + "-" + ServiceTime.format(arrival);
    }

    private static String changes(Journey journey) {
        int changes = journey.changes();
        if (changes == 0) {
            return "direct";
        }
        return changes == 1 ? "1 change" : changes + " changes";
    }
}
