package dev.weft;

import org.jspecify.annotations.Nullable;

/** The end of one operation. It is a reused view: copy what you need before the handler returns. */
public interface Completion {
    /** What the operation was posted with; null for {@link Operation#REMOTE_WRITE}. */
    @Nullable
    Object context();

    /** What kind of operation it was. */
    Operation operation();

    /** How it ended. */
    Status status();

    /** Whether the status is {@link Status#OK}. */
    default boolean ok() {
        return status() == Status.OK;
    }

    /** What went wrong, in words; null if all is well. It may be kept or thrown. */
    @Nullable
    FabricException cause();

    /** The bytes moved; for a receive, those placed in the buffer. 0 after a failure other than truncation. */
    int length();

    /** The length that a received message was sent with, which exceeds {@link #length()} if it was truncated. */
    int messageLength();

    /** The index in the buffer at which the bytes start; 0 for an array of buffers. */
    int offset();

    /** The tag that the message was sent with; 0 if it had none. */
    long tag();

    /** Whether the peer sent {@link #data()}. */
    boolean hasData();

    /** The remote data of a received message or remote write; 0 if it had none. */
    long data();

    /** The element's earlier value, after {@link Atomics#fetchAdd} or {@link Atomics#compareSwap}. */
    long value();

    /**
     * The source of a receive or remote write, even if it was never inserted, or else the operation's target. It may be
     * kept. Null for {@link Operation#MULTI_RECEIVE}, and for a receive that could have come from several peers and
     * matched nothing.
     */
    @Nullable
    Peer peer();
}
