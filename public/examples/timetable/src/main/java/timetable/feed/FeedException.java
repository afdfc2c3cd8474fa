package timetable.feed;

/** Reports a feed that cannot be read, and where the fault is. */
public final class FeedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String file;
    private final int line;

    /** A {@code line} of 0 stands for the file as a whole. */
    public FeedException(String file, int line, String problem) {
        super((line > 0 ? file + ":" + line : file) + ": " + problem);
        this.file = file;
        this.line = line;
    }

    public String file() {
        return file;
    }

    public int line() {
        return line;
    }
}
