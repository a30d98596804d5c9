package dev.weft.collectives;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * One collective on one rank, with arguments that {@link Arguments} has checked. A buffer that the rank does not use is
 * empty.
 *
 * @param inAt where the input starts in its buffer
 * @param outAt where the output starts in its buffer
 * @param bytes the length of the vector, or of this rank's block
 * @param inBlocks the input's blocks in a variable-length form, else null
 * @param outBlocks the same for the output
 */
record Call(
        Kind kind,
        ByteBuffer in,
        int inAt,
        ByteBuffer out,
        int outAt,
        int bytes,
        int root,
        AtomicOp op,
        DataType type,
        @Nullable Blocks inBlocks,
        @Nullable Blocks outBlocks) {

    /** Stands for a buffer that a rank does not use. */
    static final ByteBuffer UNUSED = ByteBuffer.allocate(0);

    enum Kind {
        BARRIER,
        BROADCAST,
        REDUCE,
        ALLREDUCE,
        REDUCE_SCATTER,
        GATHER,
        ALLGATHER,
        SCATTER,
        ALLTOALL
    }

    /** A digest of what every rank must agree on. The lengths of variable blocks are checked message by message. */
    @SuppressWarnings("EnumOrdinal") // unlike a hash code, it is the same in every process
    int signature() {
        boolean bigEndian = reduces() && in.order() == ByteOrder.BIG_ENDIAN;
        int shape = (root << 14) | (kind.ordinal() << 10) | (op.ordinal() << 5) | (type.ordinal() << 1);
        return (shape | (bigEndian ? 1 : 0)) * 0x9E3779B1 + (isVariable() ? -1 : bytes);
    }

    boolean isVariable() {
        return inBlocks != null || outBlocks != null;
    }

    private boolean reduces() {
        return kind == Kind.REDUCE || kind == Kind.ALLREDUCE || kind == Kind.REDUCE_SCATTER;
    }

    /** The input's blocks, equal or not. */
    Blocks inLayout(int ranks) {
        return inBlocks != null ? inBlocks : Blocks.equal(ranks, bytes);
    }

    Blocks outLayout(int ranks) {
        return outBlocks != null ? outBlocks : Blocks.equal(ranks, bytes);
    }

    @SuppressWarnings("ReferenceEquality") // a buffer's equals compares contents
    boolean isInPlace() {
        return in == out;
    }
}
