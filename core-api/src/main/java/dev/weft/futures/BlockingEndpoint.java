package dev.weft.futures;

import static java.util.Objects.requireNonNull;

import dev.weft.AtomicOp;
import dev.weft.Atomics;
import dev.weft.DataType;
import dev.weft.Envelope;
import dev.weft.Peer;
import dev.weft.RemoteRegion;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The operations of a {@link FutureEndpoint} as calls that wait, and throw {@link OperationException} on a failure.
 * Thread-safe. A virtual thread does not hold on to its carrier while it waits.
 *
 * <p>An interrupt ends the operation as a timeout does. If the operation succeeds all the same, the call returns and the
 * interrupt stays set, so that no message is lost. However a call ends, its buffers are free.
 */
public final class BlockingEndpoint {
    private final Pump pump;
    private final long timeoutNs;

    BlockingEndpoint(Pump pump, long timeoutNs) {
        this.pump = pump;
        this.timeoutNs = timeoutNs;
    }

    /** Sends an untagged message. It ends when the buffer may be reused. */
    public void send(Peer peer, ByteBuffer buffer) throws InterruptedException {
        run(Request.send(peer, buffer));
    }

    /** Sends a tagged message. It ends when the buffer may be reused. */
    public void send(Peer peer, ByteBuffer buffer, long tag) throws InterruptedException {
        run(Request.send(peer, buffer, tag));
    }

    /** Receives an untagged message from any peer. */
    public Envelope receive(ByteBuffer buffer) throws InterruptedException {
        return requireNonNull(run(Request.receive(null, buffer)));
    }

    /** Receives an untagged message, from {@code source} or, if that is null, from any peer. */
    public Envelope receive(@Nullable Peer source, ByteBuffer buffer) throws InterruptedException {
        return requireNonNull(run(Request.receive(source, buffer)));
    }

    /** Receives a message with exactly this tag, from any peer. */
    public Envelope receive(ByteBuffer buffer, long tag) throws InterruptedException {
        return requireNonNull(run(Request.receive(null, buffer, tag, 0)));
    }

    /** Receives a message whose tag equals this one in every bit that is not set in {@code ignore}. */
    public Envelope receive(@Nullable Peer source, ByteBuffer buffer, long tag, long ignore)
            throws InterruptedException {
        return requireNonNull(run(Request.receive(source, buffer, tag, ignore)));
    }

    /** Fills the buffer from a peer's region. */
    public void read(Peer peer, RemoteRegion region, long regionOffset, ByteBuffer buffer) throws InterruptedException {
        run(Request.read(peer, region, regionOffset, buffer));
    }

    /** Writes to a peer's region. It ends when the bytes are there. */
    public void write(Peer peer, RemoteRegion region, long regionOffset, ByteBuffer buffer)
            throws InterruptedException {
        run(Request.write(peer, region, regionOffset, buffer));
    }

    /** Adds to one 64-bit integer, and yields its earlier value. */
    public long fetchAdd(Peer peer, RemoteRegion region, long regionOffset, long addend) throws InterruptedException {
        return requireNonNull(run(Request.fetchAdd(peer, region, regionOffset, addend)));
    }

    /** Replaces one 64-bit integer if it equals {@code expected}, and yields its earlier value. */
    public long compareSwap(Peer peer, RemoteRegion region, long regionOffset, long expected, long replacement)
            throws InterruptedException {
        return requireNonNull(run(Request.compareSwap(peer, region, regionOffset, expected, replacement)));
    }

    /** As {@link Atomics#update}. */
    public void update(
            Peer peer, RemoteRegion region, long regionOffset, AtomicOp op, DataType type, ByteBuffer operands)
            throws InterruptedException {
        run(Request.update(peer, region, regionOffset, op, type, operands));
    }

    /** As {@link Atomics#fetch}. */
    public void fetch(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            AtomicOp op,
            DataType type,
            @Nullable ByteBuffer operands,
            ByteBuffer results)
            throws InterruptedException {
        run(Request.fetch(peer, region, regionOffset, op, type, operands, results));
    }

    /** As {@link Atomics#compare}. */
    public void compare(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            AtomicOp op,
            DataType type,
            ByteBuffer operands,
            ByteBuffer comparands,
            ByteBuffer results)
            throws InterruptedException {
        run(Request.compare(peer, region, regionOffset, op, type, operands, comparands, results));
    }

    private <T> @Nullable T run(Request<T> request) throws InterruptedException {
        return BlockingCall.run(pump, request, timeoutNs);
    }
}
