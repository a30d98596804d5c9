package dev.weft;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Sends and receives. Untagged messages are here; {@link #tagged()}, {@link #rma()} and {@link #atomics()} have the rest.
 *
 * <p>A call that posts returns false, and keeps nothing, when {@link Settings#SEND_LIMIT} is reached or the peer holds
 * the sender back: poll or wait on {@link #completions()}, and try again. Once it returns true, the buffer belongs to
 * Weft until the completion. A large send may not complete until the peer posts a receive for it.
 *
 * <p>Thread-safe, unless the hints chose {@link Threading#DOMAIN}.
 */
public interface Endpoint extends Receiver, AutoCloseable {
    /** The domain that it belongs to. */
    Domain domain();

    /** The address at which peers reach it; for a MSG endpoint, a local address that only describes it. */
    Address address();

    /** Where its operations complete. */
    CompletionQueue completions();

    /** Where its events go. */
    EventQueue events();

    /**
     * The peers of an RDM or DGRAM endpoint.
     *
     * @throws IllegalStateException on a MSG endpoint, which has {@link #peer()}
     */
    AddressVector peers();

    /**
     * The other end of a MSG endpoint.
     *
     * @throws IllegalStateException on other endpoints, which have {@link #peers()}
     */
    Peer peer();

    /**
     * Tagged messages.
     *
     * @throws UnsupportedOperationException if the offer lacks {@link Capability#TAGGED}
     */
    Tagged tagged();

    /**
     * Reads and writes of peers' memory.
     *
     * @throws UnsupportedOperationException if the offer lacks {@link Capability#RMA}
     */
    Rma rma();

    /**
     * Atomic operations on peers' memory.
     *
     * @throws UnsupportedOperationException if the offer lacks {@link Capability#ATOMIC}
     */
    Atomics atomics();

    /**
     * Multicast groups.
     *
     * @throws UnsupportedOperationException if the offer lacks {@link Capability#MULTICAST}
     */
    Multicast multicast();

    /** What it has done and what it holds, as of now. It makes no progress, and takes time in proportion to the peers. */
    Statistics statistics();

    /**
     * Sends a range of a buffer.
     *
     * @param data 64 bits for the receiver's completion, which count only with {@link Options#DATA}
     * @param context handed back by {@link Completion#context()}
     */
    boolean send(
            Peer peer, ByteBuffer buffer, int offset, int length, long data, Options options, @Nullable Object context);

    /** Sends a range of a buffer with default options. */
    default boolean send(Peer peer, ByteBuffer buffer, int offset, int length, @Nullable Object context) {
        return send(peer, buffer, offset, length, 0, Options.NONE, context);
    }

    /** Sends the bytes from position to limit. */
    default boolean send(Peer peer, ByteBuffer buffer, @Nullable Object context) {
        return send(peer, buffer, buffer.position(), buffer.remaining(), context);
    }

    /** Sends one message, gathered from the buffers in turn. The array itself is not kept. */
    boolean send(Peer peer, ByteBuffer[] buffers, long data, Options options, @Nullable Object context);

    /** Sends the bytes from position to limit, with 64 bits for the receiver's {@link Completion#data()}. */
    default boolean sendWithData(Peer peer, ByteBuffer buffer, long data, @Nullable Object context) {
        return send(peer, buffer, buffer.position(), buffer.remaining(), data, Options.DATA, context);
    }

    /** Sends the bytes from position to limit as an {@link Options#INJECT inject}. */
    default boolean inject(Peer peer, ByteBuffer buffer) {
        return send(peer, buffer, buffer.position(), buffer.remaining(), 0, Options.INJECT, null);
    }

    /** Writes out, without waiting, the small sends that are being gathered. Any poll or wait does so too. */
    void flush();

    /** Posts a {@link Options#FENCE fence} that completes once all earlier operations toward the peer have ended and their bytes are there. */
    boolean flush(Peer peer, @Nullable Object context);

    /**
     * Sends what is queued, says goodbye and waits for the peers' answers, for at most {@link Settings#LINGER}. What
     * has not ended by then completes as {@link Status#CANCELLED}, and no buffer is touched after the call returns. A
     * normal exit of the JVM closes endpoints that have automatic progress.
     *
     * @throws FabricException after closing, if something that was injected or had completed could not be sent, or if the peer
     * did not confirm more than its own socket buffer holds
     */
    @Override
    void close();
}
