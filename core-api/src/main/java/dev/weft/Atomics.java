package dev.weft;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Atomic operations on arrays in a peer's regions, under the rules of {@link Rma}. Each element's update is atomic
 * against all peers on all routes; the array as a whole is not. Elements must be aligned to their size.
 *
 * <p>A buffer holds its elements from position to limit, in its own byte order, and at most {@link #MAX_BYTES}. Operands
 * and comparands are copied before the call returns; a result buffer belongs to Weft until the completion.
 */
public interface Atomics {
    /** The most bytes of elements in one operation. */
    int MAX_BYTES = 32 * 1024;

    /** How a pair of operation and type is done. */
    enum Support {
        /** Not at all, as for bitwise operations on floating point. */
        NONE,
        /** By the target's endpoint. */
        SOFTWARE,
        /** By the fabric, where the region allows it, and else by the target's endpoint. */
        NATIVE
    }

    /** How this endpoint's provider does an operation on a type. */
    Support query(AtomicOp op, DataType type);

    /** Applies an operation that neither {@link AtomicOp#compares() compares} nor is {@link AtomicOp#READ}. */
    boolean update(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            AtomicOp op,
            DataType type,
            ByteBuffer operands,
            Options options,
            @Nullable Object context);

    /**
     * Applies an operation that does not compare, and puts the elements' earlier values in {@code results}.
     *
     * @param operands as long as {@code results}; null for {@link AtomicOp#READ}
     */
    boolean fetch(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            AtomicOp op,
            DataType type,
            @Nullable ByteBuffer operands,
            ByteBuffer results,
            Options options,
            @Nullable Object context);

    /** Applies an operation that compares, and puts the elements' earlier values in {@code results}. */
    boolean compare(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            AtomicOp op,
            DataType type,
            ByteBuffer operands,
            ByteBuffer comparands,
            ByteBuffer results,
            Options options,
            @Nullable Object context);

    /** Adds to one 64-bit integer. {@link Completion#value()} has its earlier value. */
    boolean fetchAdd(Peer peer, RemoteRegion region, long regionOffset, long addend, @Nullable Object context);

    /** Replaces one 64-bit integer if it equals {@code expected}. {@link Completion#value()} has its earlier value. */
    boolean compareSwap(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            long expected,
            long replacement,
            @Nullable Object context);
}
