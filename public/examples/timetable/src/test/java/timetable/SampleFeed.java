package timetable;

import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import timetable.feed.Feed;
import timetable.feed.FeedReader;

/** The network of a small coastal town, shared by the tests. */
public final class SampleFeed {
    public static final LocalDate TUESDAY = LocalDate.of(2025, 3, 4);
    public static final LocalDate SATURDAY = LocalDate.of(2025, 3, 8);
    public static final LocalDate SUNDAY = LocalDate.of(2025, 3, 9);
    public static final LocalDate HOLIDAY = LocalDate.of(2025, 5, 1);

    private SampleFeed() {
    }

    /** Returns a fresh copy of the files, which a test may change. */
    public static Map<String, String> files() {
        Map<String, String> files = new HashMap<>();
        files.put("stops.csv", lines(
                "id,name,zone,step_free",
                "HAR,Harbour,1",
                "MKT,Market Square,1",
                "CEN,Central Station,1",
                "UNI,University,2",
                "HOS,Hospital,2",
                "MIL,Old Mill,2,no",
                "AIR,Airport,3",
                "PIE,Ferry Pier,1",
                "ISL,North Island,3",
                "LAK,Lakeside,3"));
        files.put("routes.csv", lines(
                "id,name,mode,express",
                "t1,1,tram",
                "b40,40,bus",
                "b52,52,bus",
                "b60,60,bus",
                "n9,N9,bus",
                "x2,X2,train,yes",
                "f7,7,ferry"));
        files.put("transfers.csv", lines(
                "from,to,minutes",
                "CEN,CEN,5",
                "HAR,PIE,4"));
        files.put("services.csv", lines(
                "id,days,first,last",
                "week,Mon-Fri,2025-01-01,2025-12-31",
                "weekend,Sat Sun,2025-01-01,2025-12-31",
                "night,Fri Sat,2025-01-01,2025-12-31"));
        files.put("exceptions.csv", lines(
                "service,date,runs",
                "week,2025-05-01,no",
                "weekend,2025-05-01,yes"));
        files.put("patterns.csv", lines(
                "pattern,stop,offset,dwell",
                "tram-out,HAR,0", "tram-out,MKT,5", "tram-out,CEN,11,1", "tram-out,UNI,22",
                "tram-in,UNI,0", "tram-in,CEN,10,1", "tram-in,MKT,17", "tram-in,HAR,22",
                "hospital,CEN,0", "hospital,MIL,9", "hospital,HOS,16",
                "lake,HOS,0", "lake,LAK,14",
                "coast,HAR,0", "coast,AIR,70",
                "airport,CEN,0", "airport,AIR,18",
                "island,PIE,0", "island,ISL,35"));
        files.put("trips.csv", lines(
                "route,service,pattern,first,last,every",
                "t1,week,tram-out,06:00,22:00,20",
                "t1,week,tram-in,06:05,22:05,20",
                "t1,weekend,tram-out,08:00,22:00,30",
                "b40,week,hospital,06:20,20:20,30",
                "b40,weekend,hospital,08:20,18:20,60",
                "b52,week,lake,06:45,18:45,60",
                "b52,week,lake,20:38",
                "b60,week,coast,07:00,19:00,120",
                "x2,week,airport,06:34,21:34,60",
                "x2,week,airport,08:16",
                "f7,week,island,07:35,17:35,120",
                "n9,night,tram-out,23:50,25:50,60"));
        files.put("fares.csv", lines(
                "zones,price,valid_minutes",
                "1,2.10,45",
                "2,3.20,60",
                "3,4.50,90"));
        files.put("supplements.csv", lines(
                "mode,price",
                "train,1.50"));
        return files;
    }

    public static Feed feed() {
        return new FeedReader(files()).read();
    }

    public static String lines(String... lines) {
        return String.join("\n", lines) + "\n";
    }
}
