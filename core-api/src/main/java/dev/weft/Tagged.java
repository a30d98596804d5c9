package dev.weft;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An endpoint's tagged messages. Sends follow the rules of {@link Endpoint}. */
public interface Tagged extends TaggedReceiver {
    /** Sends a range of a buffer; {@code data} counts only with {@link Options#DATA}. */
    boolean send(
            Peer peer,
            ByteBuffer buffer,
            int offset,
            int length,
            long tag,
            long data,
            Options options,
            @Nullable Object context);

    /** Sends a range of a buffer with default options. */
    default boolean send(Peer peer, ByteBuffer buffer, int offset, int length, long tag, @Nullable Object context) {
        return send(peer, buffer, offset, length, tag, 0, Options.NONE, context);
    }

    /** Sends the bytes from position to limit. */
    default boolean send(Peer peer, ByteBuffer buffer, long tag, @Nullable Object context) {
        return send(peer, buffer, buffer.position(), buffer.remaining(), tag, context);
    }

    /** Sends one message, gathered from the buffers in turn. The array itself is not kept. */
    boolean send(Peer peer, ByteBuffer[] buffers, long tag, long data, Options options, @Nullable Object context);

    /** Sends the bytes from position to limit, with 64 bits for the receiver's {@link Completion#data()}. */
    default boolean sendWithData(Peer peer, ByteBuffer buffer, long tag, long data, @Nullable Object context) {
        return send(peer, buffer, buffer.position(), buffer.remaining(), tag, data, Options.DATA, context);
    }

    /** Sends the bytes from position to limit as an {@link Options#INJECT inject}. */
    default boolean inject(Peer peer, ByteBuffer buffer, long tag) {
        return send(peer, buffer, buffer.position(), buffer.remaining(), tag, 0, Options.INJECT, null);
    }
}
