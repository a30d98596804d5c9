package dev.weft.kit.link;

import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;

/** A domain's selector and timers, for its transports. Calls and callbacks happen under the domain's lock. */
public interface Reactor {
    /** Makes the channel non-blocking, and runs {@code onReady} whenever it is ready for the {@link SelectionKey} operations. */
    Watch watch(SelectableChannel channel, int operations, Runnable onReady) throws IOException;

    /** A timer that is not started. */
    Timer timer(Runnable onExpiry);

    /** Runs a task at the end of the current or next pass, outside every call to a link. */
    void defer(Runnable task);

    /**
     * Runs a task before each look at the links, for a fabric with one queue for all links and nothing to watch. It
     * counts as a callback. A domain that sleeps runs no pass, so the transport must also be able to wake it.
     */
    void onEachPass(Runnable task);

    /** A channel that is being watched. */
    interface Watch extends AutoCloseable {
        /** Replaces the operations that are watched for. */
        void interest(int operations);

        /** Closes the channel. */
        @Override
        void close();
    }

    /** Runs a task once for each start. */
    interface Timer {
        /** Starts the timer, unless it is running. */
        void start(long delayNs);

        /** Stops the timer, if it is running. */
        void cancel();
    }
}
