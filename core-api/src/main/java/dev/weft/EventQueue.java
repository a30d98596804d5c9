package dev.weft;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Events, in the order in which they happened. Beyond {@link #MAX_UNREAD_EVENTS} the oldest is dropped, so that a
 * program may ignore the queue. It has its domain's threading.
 */
public interface EventQueue extends AutoCloseable {
    /** How many unread events a queue keeps. */
    int MAX_UNREAD_EVENTS = 4096;

    /** Makes progress, and takes the next event; null if there is none. */
    @Nullable
    Event poll();

    /** Takes the next event, sleeping until there is one; null if the time runs out or {@link #wakeup()} is called. */
    @Nullable
    Event await(Duration timeout) throws InterruptedException;

    /** Ends the waits in progress, or else the next one. Any thread may call it, whatever the threading. */
    void wakeup();

    /** Closes the passive endpoints that report to it. Later events are dropped. */
    @Override
    void close();
}
