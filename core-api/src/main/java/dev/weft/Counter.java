package dev.weft;

import java.time.Duration;

/** Counts operations as they end, successes and failures apart. It has its domain's threading. */
public interface Counter extends AutoCloseable {
    /** Makes progress, and returns the successes. */
    long value();

    /** The failures. */
    long errors();

    /** Adds to the successes, which may start {@link Options#after triggered} operations. */
    void add(long amount);

    /** Sets the successes, and clears the failures. */
    void set(long value);

    /**
     * Sleeps until the successes reach the threshold. Returns false if the time runs out, or at a failure that neither
     * {@link #errors()} nor an earlier wait has reported.
     */
    boolean await(long threshold, Duration timeout) throws InterruptedException;

    /** Cancels the operations that still wait for it. */
    @Override
    void close();
}
