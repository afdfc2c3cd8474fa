package timetable.fares;

import java.util.List;
import java.util.Objects;
import timetable.routing.Journey;

/** A journey together with the tickets needed to make it. */
public final class Offer {
    private final Journey journey;
    private final List<Ticket> tickets;

    public Offer(Journey journey, List<Ticket> tickets) {
        this.journey = Objects.requireNonNull(journey, "journey");
        this.tickets = List.copyOf(tickets);
    }

    public Journey journey() {
        return journey;
    }

    public List<Ticket> tickets() {
        return tickets;
    }

    /** The price of all the tickets. */
    public Money price() {
        Money total = Money.ZERO;
        for (Ticket ticket : tickets) {
            total = total.plus(ticket.price());
        }
        return total;
    }
}
