package dev.weft.kit.link;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An operation as a {@link RawConnection} sees it. The view is valid during one call, and its buffer until it ends. */
public interface RawWork {
    /** What is to be done. The atomics are on one aligned 64-bit word, and fetch it. */
    enum Kind {
        /** Take a message. */
        RECEIVE,
        /** Send a message. */
        SEND,
        /** Write remote memory. */
        WRITE,
        /** Read remote memory. */
        READ,
        /** Add the operand. */
        FETCH_ADD,
        /** Store the operand if the word equals the comparand. */
        COMPARE_SWAP,
        /** Finish once all earlier work is at the peer. */
        FLUSH
    }

    /** What is to be done. */
    Kind kind();

    /** The size of the local range. */
    int length();

    /** The buffer that holds all of the local range, or null if none does. */
    @Nullable
    ByteBuffer buffer();

    /** Where the range starts in {@link #buffer()}. */
    int offset();

    /** Copies what a send or write carries. Call it at most once, and only when the post is sure to succeed. */
    void copyTo(ByteBuffer target, int targetOffset);

    /** Whether it may end only once the peer has the bytes. */
    boolean needsConfirmation();

    /** Whether a send or write carries {@link #operand()} to the peer's completion. */
    boolean hasData();

    /** The remote data, or an atomic's operand. */
    long operand();

    /** What {@link Kind#COMPARE_SWAP} expects. */
    long comparand();

    /** The remote region's key. */
    long key();

    /** The remote region's base, plus the offset. */
    long remoteAddress();
}
