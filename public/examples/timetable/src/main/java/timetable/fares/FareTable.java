package timetable.fares;

import java.util.EnumMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import timetable.network.Mode;
import timetable.network.Route;

/** Full prices by number of zones, and the supplements for express routes. */
public final class FareTable {
    private final NavigableMap<Integer, Band> bands = new TreeMap<>();
    private final Map<Mode, Money> supplements = new EnumMap<>(Mode.class);

    /** Adds a ticket that covers up to so many zones. */
    public void addBand(int zones, Money price, int validMinutes) {
        if (zones < 1 || validMinutes < 1) {
            throw new IllegalArgumentException("zones and minutes must be positive");
        }
        if (bands.putIfAbsent(zones, new Band(price, validMinutes)) != null) {
            throw new IllegalArgumentException("duplicate fare for " + zones + " zones");
        }
    }

    public void setExpressSupplement(Mode mode, Money price) {
        supplements.put(mode, price);
    }

    public Money price(int zones) {
        return band(zones).price;
    }

    /** For how long after the first boarding a ticket lets its holder board again. */
    public int validMinutes(int zones) {
        return band(zones).validMinutes;
    }

    public Money supplement(Route route) {
        return route.isExpress() ? supplements.getOrDefault(route.mode(), Money.ZERO) : Money.ZERO;
    }

    /** The narrowest band that is wide enough; the widest one covers the whole network. */
    private Band band(int zones) {
        if (bands.isEmpty()) {
            throw new IllegalStateException("the feed has no fares");
        }
        Map.Entry<Integer, Band> entry = bands.ceilingEntry(zones);
        return (entry == null ? bands.lastEntry() : entry).getValue();
    }

    private static final class Band {
        private final Money price;
        private final int validMinutes;

        Band(Money price, int validMinutes) {
            this.price = price;
            this.validMinutes = validMinutes;
        }
    }
}
