package dev.weft;

import java.time.Duration;

/**
 * The ends of operations, successes and failures in one stream, in any order. An operation counts against its
 * endpoint's limit until its completion is read. It has its domain's threading.
 *
 * <p>The handler runs on the calling thread with no lock held. It may post, poll and close. If it throws, the call
 * throws, and the other completions stay queued. A closed queue hands out what it still holds, and then throws {@link
 * IllegalStateException}.
 */
public interface CompletionQueue extends AutoCloseable {
    /** Makes progress, and hands up to {@code limit} completions to the handler. Returns how many. */
    int poll(CompletionHandler handler, int limit);

    /** Makes progress, and hands the completions that are ready to the handler. Returns how many. */
    default int poll(CompletionHandler handler) {
        return poll(handler, Integer.MAX_VALUE);
    }

    /**
     * As {@link #poll}, but sleeps until there is a completion. Returns 0 if the time runs out, {@link #wakeup()} is
     * called, or room appears after a post returned false.
     */
    int await(CompletionHandler handler, Duration timeout) throws InterruptedException;

    /** Ends the waits in progress, or else the next one. Any thread may call it, whatever the threading. */
    void wakeup();

    /** Closes the endpoints and shared receive queues that complete on it. */
    @Override
    void close();
}
