package dev.weft;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Posts receives for tagged messages, under the rules of {@link Receiver}. A message matches when its tag equals the
 * receive's in every bit that is not set in {@code ignore}. Tagged and untagged messages never match each other.
 */
public interface TaggedReceiver {
    /** The {@code ignore} mask that matches every tag. */
    long ANY_TAG = -1L;

    /** Receives one message, from {@code source} or, if that is null, from any peer. */
    boolean receive(
            @Nullable Peer source,
            ByteBuffer buffer,
            int offset,
            int length,
            long tag,
            long ignore,
            @Nullable Object context);

    /** Receives into the bytes from position to limit. */
    default boolean receive(@Nullable Peer source, ByteBuffer buffer, long tag, long ignore, @Nullable Object context) {
        return receive(source, buffer, buffer.position(), buffer.remaining(), tag, ignore, context);
    }

    /** Receives exactly this tag, from any peer, into the bytes from position to limit. */
    default boolean receive(ByteBuffer buffer, long tag, @Nullable Object context) {
        return receive(null, buffer, tag, 0, context);
    }

    /** Receives one message, scattered over the buffers in turn. The array itself is not kept. */
    boolean receive(@Nullable Peer source, ByteBuffer[] buffers, long tag, long ignore, @Nullable Object context);

    /** Makes progress, then describes the waiting message that such a receive would match; null if there is none. */
    @Nullable
    Envelope peek(@Nullable Peer source, long tag, long ignore);

    /** As {@link #peek}, and sets the message aside so that no other receive can match it. */
    @Nullable
    ClaimedMessage claim(@Nullable Peer source, long tag, long ignore);
}
