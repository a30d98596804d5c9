package dev.weft.futures;

import dev.weft.Address;
import dev.weft.AtomicOp;
import dev.weft.Atomics;
import dev.weft.DataType;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.Envelope;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Peer;
import dev.weft.RemoteRegion;
import dev.weft.Threading;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint whose operations return futures. Thread-safe.
 *
 * <p>An operation uses its buffers from position to limit, and changes neither. They are Weft's until its future is done,
 * however that comes about. A failure in flight is an {@link OperationException}. Callbacks run on one thread of the
 * endpoint's, and hold up its other futures while they do. One that is added as its future ends, or later, may run on a
 * caller's thread instead.
 *
 * <p>An operation that finds the endpoint full waits in a backlog. Receives keep their order, and so do the operations
 * toward each peer. With the backlog full too, the future fails and nothing is sent.
 *
 * <p>{@code cancel} succeeds only on an operation that has not started, which then has no effect. A timeout, from {@link
 * #withTimeout} or the future's own {@code orTimeout}, also ends one that is under way: if it is not over 100 ms later,
 * the connection to its peer is dropped, which fails that peer's other operations and closes a MSG endpoint. A receive
 * from any peer that has begun to fill is left to end. Futures derived from an operation's do not reach it.
 */
public final class FutureEndpoint implements AutoCloseable {
    /** How many operations may wait for room, unless another limit is given. */
    public static final int DEFAULT_BACKLOG = 65_536;

    private static final long NO_TIMEOUT = Long.MAX_VALUE;

    private final Pump pump;
    private final long timeoutNs;
    private final BlockingEndpoint blocking;

    private FutureEndpoint(Pump pump, long timeoutNs) {
        this.pump = pump;
        this.timeoutNs = timeoutNs;
        blocking = new BlockingEndpoint(pump, timeoutNs);
    }

    /** Opens a thread-safe endpoint as {@link Fabrics#open} does. */
    public static FutureEndpoint open(Hints hints) {
        return of(Fabrics.open(hints.threading(Threading.SAFE)));
    }

    /** Takes over an endpoint, with the {@link #DEFAULT_BACKLOG}. */
    public static FutureEndpoint of(Endpoint endpoint) {
        return of(endpoint, DEFAULT_BACKLOG);
    }

    /**
     * Takes over a thread-safe endpoint of any type, and its completion queue, which nobody else may read.
     *
     * @param backlog how many operations may wait for room
     */
    public static FutureEndpoint of(Endpoint endpoint, int backlog) {
        if (endpoint.domain().info().hints().threading() != Threading.SAFE) {
            throw new IllegalArgumentException("futures complete on a thread of their own, and need Threading.SAFE");
        }
        if (backlog < 0) {
            throw new IllegalArgumentException("the backlog is negative: " + backlog);
        }
        Pump pump = new Pump(endpoint, backlog);
        pump.start();
        return new FutureEndpoint(pump, NO_TIMEOUT);
    }

    /** The same endpoint, with this limit on each operation. A future then fails with a {@code TimeoutException}. */
    public FutureEndpoint withTimeout(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("the timeout is negative: " + timeout);
        }
        return new FutureEndpoint(pump, TimeUnit.NANOSECONDS.convert(timeout));
    }

    /** The same operations, with the same timeout, as calls that wait. */
    public BlockingEndpoint blocking() {
        return blocking;
    }

    /** The endpoint below, for its peers and events. What is posted on it directly completes unseen. */
    public Endpoint endpoint() {
        return pump.endpoint;
    }

    /** The domain that it belongs to, which opens regions. */
    public Domain domain() {
        return pump.endpoint.domain();
    }

    /** The address at which peers reach it. */
    public Address address() {
        return pump.endpoint.address();
    }

    /** The peer at this address, as {@link dev.weft.AddressVector#insert} gives it. */
    public Peer peer(Address address) {
        return pump.endpoint.peers().insert(address);
    }

    /** Sends an untagged message. It ends when the buffer may be reused. */
    public CompletableFuture<Void> send(Peer peer, ByteBuffer buffer) {
        return start(Request.send(peer, buffer));
    }

    /** Sends a tagged message. It ends when the buffer may be reused. */
    public CompletableFuture<Void> send(Peer peer, ByteBuffer buffer, long tag) {
        return start(Request.send(peer, buffer, tag));
    }

    /** Receives an untagged message from any peer. */
    public CompletableFuture<Envelope> receive(ByteBuffer buffer) {
        return start(Request.receive(null, buffer));
    }

    /** Receives an untagged message, from {@code source} or, if that is null, from any peer. */
    public CompletableFuture<Envelope> receive(@Nullable Peer source, ByteBuffer buffer) {
        return start(Request.receive(source, buffer));
    }

    /** Receives a message with exactly this tag, from any peer. */
    public CompletableFuture<Envelope> receive(ByteBuffer buffer, long tag) {
        return start(Request.receive(null, buffer, tag, 0));
    }

    /** Receives a message whose tag equals this one in every bit that is not set in {@code ignore}. */
    public CompletableFuture<Envelope> receive(@Nullable Peer source, ByteBuffer buffer, long tag, long ignore) {
        return start(Request.receive(source, buffer, tag, ignore));
    }

    /** Fills the buffer from a peer's region. */
    public CompletableFuture<Void> read(Peer peer, RemoteRegion region, long regionOffset, ByteBuffer buffer) {
        return start(Request.read(peer, region, regionOffset, buffer));
    }

    /** Writes to a peer's region. It ends when the bytes are there. */
    public CompletableFuture<Void> write(Peer peer, RemoteRegion region, long regionOffset, ByteBuffer buffer) {
        return start(Request.write(peer, region, regionOffset, buffer));
    }

    /** Adds to one 64-bit integer, and yields its earlier value. */
    public CompletableFuture<Long> fetchAdd(Peer peer, RemoteRegion region, long regionOffset, long addend) {
        return start(Request.fetchAdd(peer, region, regionOffset, addend));
    }

    /** Replaces one 64-bit integer if it equals {@code expected}, and yields its earlier value. */
    public CompletableFuture<Long> compareSwap(
            Peer peer, RemoteRegion region, long regionOffset, long expected, long replacement) {
        return start(Request.compareSwap(peer, region, regionOffset, expected, replacement));
    }

    /** As {@link Atomics#update}. */
    public CompletableFuture<Void> update(
            Peer peer, RemoteRegion region, long regionOffset, AtomicOp op, DataType type, ByteBuffer operands) {
        return start(Request.update(peer, region, regionOffset, op, type, operands));
    }

    /** As {@link Atomics#fetch}. */
    public CompletableFuture<Void> fetch(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            AtomicOp op,
            DataType type,
            @Nullable ByteBuffer operands,
            ByteBuffer results) {
        return start(Request.fetch(peer, region, regionOffset, op, type, operands, results));
    }

    /** As {@link Atomics#compare}. */
    public CompletableFuture<Void> compare(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            AtomicOp op,
            DataType type,
            ByteBuffer operands,
            ByteBuffer comparands,
            ByteBuffer results) {
        return start(Request.compare(peer, region, regionOffset, op, type, operands, comparands, results));
    }

    /** Closes the endpoint as {@link Endpoint#close()} does. The futures of what has not ended fail. */
    @Override
    public void close() {
        pump.close();
    }

    private <T> CompletableFuture<T> start(Request<T> request) {
        CompletableFuture<T> future = OperationFuture.start(pump, request);
        return timeoutNs == NO_TIMEOUT ? future : future.orTimeout(timeoutNs, TimeUnit.NANOSECONDS);
    }
}
