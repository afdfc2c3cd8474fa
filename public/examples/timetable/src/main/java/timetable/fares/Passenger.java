package timetable.fares;

/** The groups of passengers, each with its discount on zone tickets. */
public enum Passenger {
    INFANT(100),
    CHILD(50),
    ADULT(0),
    SENIOR(30);

    private static final int CHILD_FROM = 5;
    private static final int ADULT_FROM = 16;
    private static final int SENIOR_FROM = 65;

    private final int discount;

    Passenger(int discount) {
        this.discount = discount;
    }

    public static Passenger ofAge(int years) {
        if (years < 0) {
            throw new IllegalArgumentException("age must not be negative");
        }
        if (years < CHILD_FROM) {
            return INFANT;
        }
        if (years < ADULT_FROM) {
            return CHILD;
        }
        return years < SENIOR_FROM ? ADULT : SENIOR;
    }

    /** What this passenger pays for a ticket with the given full price. */
    public Money pays(Money fullPrice) {
        return fullPrice.discountedBy(discount);
    }

    public boolean travelsFree() {
        return discount == 100;
    }
}
