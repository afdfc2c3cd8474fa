package timetable.fares;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class MoneyTest {
    @Test
    void parsesAndPrints() {
        assertEquals("2.05", Money.parse("2.05").toString());
        assertEquals("3.00", Money.parse("3").toString());
    }

    @Test
    void rejectsMalformedAmounts() {
        assertThrows(IllegalArgumentException.class, () -> Money.parse("2.5"));
        assertThrows(IllegalArgumentException.class, () -> Money.parse("-1"));
    }

    @Test
    void adds() {
        assertEquals(Money.parse("4.10"), Money.parse("2.60").plus(Money.parse("1.50")));
    }

    @Test
    void discountsRoundDownToACoin() {
        assertEquals(Money.parse("1.45"), Money.parse("2.10").discountedBy(30));
    }

    @Test
    void theFullPriceIsNotRounded() {
        assertEquals(Money.parse("1.99"), Money.parse("1.99").discountedBy(0));
    }
}
