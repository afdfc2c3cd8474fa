package timetable.network;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class TransfersTest {
    private final Stop station = new Stop("S", "Station", 1, true);
    private final Stop square = new Stop("Q", "Square", 1, true);
    private final Transfers transfers = new Transfers();

    @Test
    void stopsHaveADefaultMinimum() {
        assertEquals(2, transfers.minimumAt(station));
    }

    @Test
    void aComfortableChangeConnects() {
        transfers.setMinimum(station, 6);
        assertTrue(transfers.connects(station, 600, 610));
    }

    @Test
    void aRushedChangeDoesNotConnect() {
        transfers.setMinimum(station, 6);
        assertFalse(transfers.connects(station, 600, 603));
    }

    @Test
    void aVehicleThatHasLeftDoesNotConnect() {
        assertFalse(transfers.connects(station, 600, 590));
    }

    @Test
    void footpathsGoBothWays() {
        transfers.addFootpath(new Footpath(station, square, 4));
        assertEquals(station, transfers.footpathsFrom(square, 10).get(0).to());
    }

    @Test
    void longFootpathsAreLeftOut() {
        transfers.addFootpath(new Footpath(station, square, 4));
        assertEquals(1, transfers.footpathsFrom(station, 4).size());
        assertTrue(transfers.footpathsFrom(station, 3).isEmpty());
    }
}
