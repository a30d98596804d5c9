package dev.weft;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Posts receives for untagged messages. Receives match in the order posted, and one sender's messages in the order
 * sent. Each method returns false, and keeps nothing, when {@link Settings#RECEIVE_LIMIT} is reached. The buffer belongs
 * to Weft until the completion.
 */
public interface Receiver {
    /**
     * Receives one message. A longer one fills the range and completes as {@link Status#TRUNCATED}.
     *
     * @param source the only peer to receive from, or null for any; the receive fails if that peer fails or closes
     * @param context handed back by {@link Completion#context()}
     */
    boolean receive(@Nullable Peer source, ByteBuffer buffer, int offset, int length, @Nullable Object context);

    /** Receives from one peer into the bytes from position to limit. */
    default boolean receive(@Nullable Peer source, ByteBuffer buffer, @Nullable Object context) {
        return receive(source, buffer, buffer.position(), buffer.remaining(), context);
    }

    /** Receives from any peer into the bytes from position to limit. */
    default boolean receive(ByteBuffer buffer, @Nullable Object context) {
        return receive(null, buffer, context);
    }

    /** Receives one message, scattered over the buffers in turn. The array itself is not kept. */
    boolean receive(@Nullable Peer source, ByteBuffer[] buffers, @Nullable Object context);

    /**
     * Receives many messages from any peer, back to back, into the bytes from position to limit. Each message makes an
     * {@link Operation#RECEIVE} completion with its {@link Completion#offset()}. When fewer than {@code minFreeBytes}
     * are left, or the next message does not fit, one {@link Operation#MULTI_RECEIVE} completion follows them and hands
     * the buffer back. Only a message longer than the whole range is truncated.
     */
    boolean receiveMany(ByteBuffer buffer, int minFreeBytes, @Nullable Object context);

    /**
     * Cancels the oldest operation with this very context that has not started: a receive that no message has matched,
     * or anything that has not begun to leave. It completes as {@link Status#CANCELLED}.
     *
     * @return whether there was one
     */
    boolean cancel(Object context);
}
