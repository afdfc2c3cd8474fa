package fixpick;

/** Is notified when a test starts and when it finishes, whichever framework runs it. */
interface Listener {
    void started(Test test) throws Exception;

    /** The status is "passed", "failed" or "skipped". */
    void finished(Test test, String status, Throwable thrown) throws Exception;
}
