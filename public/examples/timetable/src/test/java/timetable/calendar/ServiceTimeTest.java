package timetable.calendar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class ServiceTimeTest {
    @Test
    void parsesHoursAndMinutes() {
        assertEquals(485, ServiceTime.parse("08:05"));
        assertEquals(485, ServiceTime.parse("8:05"));
    }

    @Test
    void parsesTimesPastMidnight() {
        assertEquals(1510, ServiceTime.parse("25:10"));
    }

    @Test
    void rejectsMalformedTimes() {
        assertThrows(IllegalArgumentException.class, () -> ServiceTime.parse("8.05"));
    }

    @Test
    void rejectsTimesOutOfRange() {
        assertThrows(IllegalArgumentException.class, () -> ServiceTime.parse("08:60"));
        assertThrows(IllegalArgumentException.class, () -> ServiceTime.parse("48:00"));
    }

    @Test
    void marksTheNextDay() {
        assertEquals("23:59", ServiceTime.format(1439));
        assertEquals("00:00+1", ServiceTime.format(1440));
    }

    @Test
    void formatsDurations() {
        assertEquals("45 min", ServiceTime.formatDuration(45));
        assertEquals("2 h", ServiceTime.formatDuration(120));
        assertEquals("1 h 5 min", ServiceTime.formatDuration(65));
    }
}
