package timetable.calendar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static timetable.SampleFeed.HOLIDAY;
import static timetable.SampleFeed.SATURDAY;
import static timetable.SampleFeed.SUNDAY;
import static timetable.SampleFeed.TUESDAY;

import java.time.LocalDate;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ServiceCalendarTest {
    private final Service weekdays =
            new Service("week", DayPattern.parse("Mon-Fri"), LocalDate.of(2025, 3, 3), LocalDate.of(2025, 3, 28));

    @Test
    void patternsMixDaysAndRanges() {
        assertEquals("Mon Tue Wed Sat", DayPattern.parse("mon-wed Sat").toString());
    }

    @Test
    void rangesWrapPastSunday() {
        assertEquals("Mon Sat Sun", DayPattern.parse("Sat-Mon").toString());
    }

    @Test
    void rejectsAnUnknownDay() {
        assertThrows(IllegalArgumentException.class, () -> DayPattern.parse("Mon-Fry"));
    }

    @Test
    void runsOnItsDaysOnly() {
        assertTrue(weekdays.runsOn(TUESDAY));
        assertFalse(weekdays.runsOn(SATURDAY));
    }

    @Test
    void thePeriodIncludesBothEnds() {
        assertTrue(weekdays.runsOn(LocalDate.of(2025, 3, 3)));
        assertTrue(weekdays.runsOn(LocalDate.of(2025, 3, 28)));
        assertFalse(weekdays.runsOn(LocalDate.of(2025, 3, 31)));
    }

    @Test
    void exceptionsOverrideThePattern() {
        weekdays.cancelDate(TUESDAY);
        weekdays.addDate(SUNDAY);
        assertFalse(weekdays.runsOn(TUESDAY));
        assertTrue(weekdays.runsOn(SUNDAY));
    }

    @Test
    void findsTheNextRun() {
        ServiceCalendar calendar = new ServiceCalendar();
        calendar.add(weekdays);
        assertEquals(Optional.of(LocalDate.of(2025, 3, 10)), calendar.nextRun("week", SATURDAY));
        assertEquals(Optional.empty(), calendar.nextRun("week", HOLIDAY));
    }
}
