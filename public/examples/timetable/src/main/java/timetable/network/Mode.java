package timetable.network;

/** A kind of vehicle. */
public enum Mode {
    BUS("Bus"),
    TRAM("Tram"),
    TRAIN("Train"),
    FERRY("Ferry");

    private final String label;

    Mode(String label) {
        this.label = label;
    }

    /** Parses a mode's name in any case. */
    public static Mode parse(String text) {
        for (Mode mode : values()) {
            if (mode.label.equalsIgnoreCase(text)) {
                return mode;
            }
        }
        throw new IllegalArgumentException("unknown mode: " + text);
    }

    public String label() {
        return label;
    }
}
