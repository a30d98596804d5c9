package dev.weft.collectives;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.MemoryRegion;
import dev.weft.Peer;
import dev.weft.RemoteRegion;
import dev.weft.futures.FutureEndpoint;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A region on every rank of a group, reached by rank and offset. The target runs no code for it. A call returns once the
 * target's memory is changed or read, so a barrier after it makes that known to all. Calls fail as those of {@link
 * dev.weft.futures.BlockingEndpoint} do. Thread-safe.
 */
public final class SymmetricRegion implements AutoCloseable {
    record Part(Peer peer, RemoteRegion handle) {}

    private final FutureEndpoint endpoint;
    private final MemoryRegion local;
    private final List<Part> parts;
    private final Arguments arguments;

    SymmetricRegion(FutureEndpoint endpoint, MemoryRegion local, List<Part> parts, Arguments arguments) {
        this.endpoint = endpoint;
        this.local = local;
        this.parts = parts;
        this.arguments = arguments;
    }

    /** This rank's part, for its views. */
    public MemoryRegion local() {
        return local;
    }

    /** Writes the bytes from position to limit into a rank's part. */
    public void put(int rank, long offset, ByteBuffer from) throws InterruptedException {
        endpoint.blocking().write(peer(rank), remote(rank), offset, from);
    }

    /** Fills the bytes from position to limit from a rank's part. */
    public void get(int rank, long offset, ByteBuffer into) throws InterruptedException {
        endpoint.blocking().read(peer(rank), remote(rank), offset, into);
    }

    /** Adds to a 64-bit integer, and returns its earlier value. */
    public long fetchAdd(int rank, long offset, long addend) throws InterruptedException {
        return endpoint.blocking().fetchAdd(peer(rank), remote(rank), offset, addend);
    }

    /** Replaces a 64-bit integer if it equals {@code expected}, and returns its earlier value. */
    public long compareSwap(int rank, long offset, long expected, long replacement) throws InterruptedException {
        return endpoint.blocking().compareSwap(peer(rank), remote(rank), offset, expected, replacement);
    }

    /** As {@link dev.weft.Atomics#update}. */
    public void update(int rank, long offset, AtomicOp op, DataType type, ByteBuffer operands)
            throws InterruptedException {
        endpoint.blocking().update(peer(rank), remote(rank), offset, op, type, operands);
    }

    /** As {@link dev.weft.Atomics#fetch}. */
    public void fetch(
            int rank, long offset, AtomicOp op, DataType type, @Nullable ByteBuffer operands, ByteBuffer results)
            throws InterruptedException {
        endpoint.blocking().fetch(peer(rank), remote(rank), offset, op, type, operands, results);
    }

    /** For futures, timeouts and other atomics, with {@link #peer} and {@link #remote}. The group closes it. */
    public FutureEndpoint endpoint() {
        return endpoint;
    }

    /** A rank, as a peer of {@link #endpoint()}. */
    public Peer peer(int rank) {
        return parts.get(arguments.checked(rank)).peer;
    }

    /** The handle of a rank's part. */
    public RemoteRegion remote(int rank) {
        return parts.get(arguments.checked(rank)).handle;
    }

    /** Revokes this rank's part at once. Pass a barrier first if others may still use it. */
    @Override
    public void close() {
        local.close();
    }
}
