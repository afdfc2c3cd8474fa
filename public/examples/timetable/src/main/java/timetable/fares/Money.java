package timetable.fares;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An amount in the feed's currency, held in cents and never negative. */
public final class Money implements Comparable<Money> {
    public static final Money ZERO = new Money(0);

    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,9})(?:\\.(\\d{2}))?");
    private static final int SMALLEST_COIN = 5;

    private final long cents;

    private Money(long cents) {
        this.cents = cents;
    }

    /** Parses an amount such as {@code 3} or {@code 2.40}. */
    public static Money parse(String text) {
        Matcher matcher = AMOUNT.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException("not an amount: " + text);
        }
        long fraction = matcher.group(2) == null ? 0 : Long.parseLong(matcher.group(2));
        return new Money(Long.parseLong(matcher.group(1)) * 100 + fraction);
    }

    public Money plus(Money other) {
        return new Money(cents + other.cents);
    }

    /** Takes a percentage off and rounds down to the smallest coin. No discount leaves the amount as it is. */
    public Money discountedBy(int percent) {
        if (percent < 0 || percent > 100) {
            throw new IllegalArgumentException("not a percentage: " + percent);
        }
        if (percent == 0) {
            return this;
        }
        long exact = cents * (100 - percent) / 100;
        return new Money(exact - exact % SMALLEST_COIN);
    }

    public boolean isZero() {
        return cents == 0;
    }

    @Override
    public int compareTo(Money other) {
        return Long.compare(cents, other.cents);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Money && cents == ((Money) other).cents;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(cents);
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%d.%02d", cents / 100, cents % 100);
    }
}
