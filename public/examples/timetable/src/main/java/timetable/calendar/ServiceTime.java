package timetable.calendar;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Times of day as minutes since the start of a service day. A trip that runs past midnight keeps counting, so
 * 25:10 is ten past one on the next morning.
 */
public final class ServiceTime {
    public static final int MINUTES_PER_HOUR = 60;
    public static final int MINUTES_PER_DAY = 24 * MINUTES_PER_HOUR;

    private static final int LAST_HOUR = 47;
    private static final Pattern CLOCK = Pattern.compile("(\\d{1,2}):(\\d{2})");

    private ServiceTime() {
    }

    /** Parses {@code H:MM} or {@code HH:MM}. */
    public static int parse(String text) {
        Matcher matcher = CLOCK.matcher(text.trim());
        if (!matcher.matches()) {
            throw new IllegalArgumentException("not a time: " + text);
        }
        int hours = Integer.parseInt(matcher.group(1));
        int minutes = Integer.parseInt(matcher.group(2));
        if (hours > LAST_HOUR || minutes >= MINUTES_PER_HOUR) {
            throw new IllegalArgumentException("time out of range: " + text);
        }
        return hours * MINUTES_PER_HOUR + minutes;
    }

    /** Formats a time as a clock shows it, with {@code +1} after a time on the next day. */
    public static String format(int time) {
        int days = time / MINUTES_PER_DAY;
        int ofDay = time % MINUTES_PER_DAY;
        String clock = String.format(Locale.ROOT, "%02d:%02d", ofDay / MINUTES_PER_HOUR, ofDay % MINUTES_PER_HOUR);
        return days == 0 ? clock : clock + "+" + days;
    }

    /** Formats a length of time, such as {@code 1 h 5 min}. */
    public static String formatDuration(int duration) {
        int hours = duration / MINUTES_PER_HOUR;
        int minutes = duration % MINUTES_PER_HOUR;
        if (hours == 0) {
            return minutes + " min";
        }
        return minutes == 0 ? hours + " h" : hours + " h " + minutes + " min";
    }
}
