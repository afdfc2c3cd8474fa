package timetable.fares;

import timetable.network.Route;

/** One item a passenger has to buy. */
public final class Ticket {
    private final String name;
    private final Money price;

    private Ticket(String name, Money price) {
        this.name = name;
        this.price = price;
    }

    static Ticket forZones(int inner, int outer, Money price) {
        return new Ticket(inner == outer ? "Zone " + inner : "Zones " + inner + "-" + outer, price);
    }

    static Ticket supplement(Route route, Money price) {
        return new Ticket("Supplement for " + route.displayName(), price);
    }

    public String name() {
        return name;
    }

    public Money price() {
        return price;
    }

    @Override
    public String toString() {
        return name + " " + price;
    }
}
