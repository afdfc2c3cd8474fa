package timetable.network;

import java.util.Objects;

/** A line as passengers know it. */
public final class Route {
    private final String id;
    private final String name;
    private final Mode mode;
    private final boolean express;

    public Route(String id, String name, Mode mode, boolean express) {
        this.id = Objects.requireNonNull(id, "id");
        this.name = Objects.requireNonNull(name, "name");
        this.mode = Objects.requireNonNull(mode, "mode");
        this.express = express;
    }

    public String id() {
        return id;
    }

    public Mode mode() {
        return mode;
    }

    public boolean isExpress() {
        return express;
    }

    /** The name shown on signs, such as {@code Bus 40}. */
    public String displayName() {
        return mode.label() + " " + name;
    }
}
