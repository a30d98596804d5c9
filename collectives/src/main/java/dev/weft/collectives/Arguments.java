package dev.weft.collectives;

import static dev.weft.collectives.Call.UNUSED;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.collectives.Call.Kind;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Checks one rank's arguments, and makes calls of them. Misuse throws here, before anything is sent. */
@SuppressWarnings("ReferenceEquality") // the very same buffer twice means in place
record Arguments(int rank, int size) {
    static final Call BARRIER = move(Kind.BARRIER, UNUSED, 0, UNUSED, 0, 0, 0, null, null);

    /** Marks a variable-length call on a rank that need not know the blocks. */
    private static final Blocks UNKNOWN = Blocks.of();

    Call broadcast(ByteBuffer buffer, int root) {
        if (!isRoot(root)) {
            checkWritable(buffer);
        }
        int at = buffer.position();
        return move(Kind.BROADCAST, buffer, at, buffer, at, buffer.remaining(), root, null, null);
    }

    Call reduce(ByteBuffer in, @Nullable ByteBuffer out, AtomicOp op, DataType type, int root) {
        return isRoot(root)
                ? wholeReduction(Kind.REDUCE, in, atRoot(out, "output"), op, type, root)
                : reduction(Kind.REDUCE, in, UNUSED, 0, in.remaining(), op, type, root);
    }

    Call allreduce(ByteBuffer in, ByteBuffer out, AtomicOp op, DataType type) {
        return wholeReduction(Kind.ALLREDUCE, in, out, op, type, 0);
    }

    private static Call wholeReduction(Kind kind, ByteBuffer in, ByteBuffer out, AtomicOp op, DataType type, int root) {
        checkLength("output", out, in.remaining());
        return reduction(kind, in, out, out.position(), in.remaining(), op, type, root);
    }

    Call reduceScatter(ByteBuffer in, ByteBuffer out, AtomicOp op, DataType type) {
        int bytes = blockBytes("input", in);
        int outAt = ownBlock("output", out, in == out, rank * bytes, bytes);
        return reduction(Kind.REDUCE_SCATTER, in, out, outAt, bytes, op, type, 0);
    }

    private static Call reduction(
            Kind kind, ByteBuffer in, ByteBuffer out, int outAt, int bytes, AtomicOp op, DataType type, int root) {
        if (op.compareTo(AtomicOp.READ) >= 0 || !op.appliesTo(type)) {
            throw new IllegalArgumentException(op + " cannot reduce elements of " + type);
        }
        if ((bytes & (type.bytes() - 1)) != 0) {
            throw new IllegalArgumentException(bytes + " bytes are not a whole number of " + type + " elements");
        }
        if (out != UNUSED && in.order() != out.order()) {
            throw new IllegalArgumentException("the input is " + in.order() + ", but the output is " + out.order());
        }
        checkWritable(out);
        return new Call(kind, in, in.position(), out, outAt, bytes, root, op, type, null, null);
    }

    Call gather(ByteBuffer in, @Nullable ByteBuffer out, int root) {
        return isRoot(root) || in == out
                ? collect(Kind.GATHER, in, atRoot(out, "output"), null, root)
                : move(Kind.GATHER, in, in.position(), UNUSED, 0, in.remaining(), root, null, null);
    }

    Call gather(ByteBuffer in, @Nullable ByteBuffer out, @Nullable Blocks blocks, int root) {
        return isRoot(root) || in == out
                ? collect(Kind.GATHER, in, atRoot(out, "output"), atRoot(blocks, "blocks"), root)
                : move(Kind.GATHER, in, in.position(), UNUSED, 0, in.remaining(), root, null, UNKNOWN);
    }

    Call allgather(ByteBuffer in, ByteBuffer out, @Nullable Blocks blocks) {
        return collect(Kind.ALLGATHER, in, out, blocks, 0);
    }

    private Call collect(Kind kind, ByteBuffer in, ByteBuffer out, @Nullable Blocks blocks, int root) {
        checkWritable(out);
        Blocks layout = layout("output", out, blocks);
        int inAt = ownBlock("input", in, in == out, layout.offset(rank), layout.length(rank));
        return move(kind, in, inAt, out, out.position(), layout.length(rank), root, null, blocks);
    }

    Call scatter(@Nullable ByteBuffer in, ByteBuffer out, int root) {
        checkWritable(out);
        return isRoot(root) || in == out
                ? deal(atRoot(in, "input"), null, out, root)
                : move(Kind.SCATTER, UNUSED, 0, out, out.position(), out.remaining(), root, null, null);
    }

    Call scatter(@Nullable ByteBuffer in, @Nullable Blocks blocks, ByteBuffer out, int root) {
        checkWritable(out);
        return isRoot(root) || in == out
                ? deal(atRoot(in, "input"), atRoot(blocks, "blocks"), out, root)
                : move(Kind.SCATTER, UNUSED, 0, out, out.position(), out.remaining(), root, UNKNOWN, null);
    }

    private Call deal(ByteBuffer in, @Nullable Blocks blocks, ByteBuffer out, int root) {
        Blocks layout = layout("input", in, blocks);
        int outAt = ownBlock("output", out, in == out, layout.offset(rank), layout.length(rank));
        return move(Kind.SCATTER, in, in.position(), out, outAt, layout.length(rank), root, blocks, null);
    }

    Call alltoall(ByteBuffer in, ByteBuffer out) {
        checkWritable(out);
        checkLength("output", out, in.remaining());
        return move(Kind.ALLTOALL, in, in.position(), out, out.position(), blockBytes("input", in), 0, null, null);
    }

    Call alltoall(ByteBuffer in, Blocks inBlocks, ByteBuffer out, Blocks outBlocks) {
        checkWritable(out);
        checkFit("input", in, inBlocks);
        checkFit("output", out, outBlocks);
        if (in == out && !inBlocks.equals(outBlocks)) {
            throw new IllegalArgumentException("in place, the input and the output need the same blocks");
        }
        int bytes = inBlocks.length(rank);
        if (bytes != outBlocks.length(rank)) {
            throw new IllegalArgumentException(
                    "rank " + rank + " sends itself " + bytes + " bytes, but expects " + outBlocks.length(rank));
        }
        return move(Kind.ALLTOALL, in, in.position(), out, out.position(), bytes, 0, inBlocks, outBlocks);
    }

    private static Call move(
            Kind kind,
            ByteBuffer in,
            int inAt,
            ByteBuffer out,
            int outAt,
            int bytes,
            int root,
            @Nullable Blocks inBlocks,
            @Nullable Blocks outBlocks) {
        return new Call(kind, in, inAt, out, outAt, bytes, root, AtomicOp.WRITE, DataType.UINT8, inBlocks, outBlocks);
    }

    /** Where this rank's own block starts, in a buffer that holds either all blocks or that one alone. */
    private static int ownBlock(String name, ByteBuffer buffer, boolean inPlace, int offset, int bytes) {
        if (inPlace) {
            return buffer.position() + offset;
        }
        checkLength(name, buffer, bytes);
        return buffer.position();
    }

    private Blocks layout(String name, ByteBuffer buffer, @Nullable Blocks blocks) {
        if (blocks == null) {
            return Blocks.equal(size, blockBytes(name, buffer));
        }
        checkFit(name, buffer, blocks);
        return blocks;
    }

    private void checkFit(String name, ByteBuffer buffer, Blocks blocks) {
        if (blocks.count() != size) {
            throw new IllegalArgumentException(
                    "the " + name + " has " + blocks.count() + " blocks, but the group has " + size + " ranks");
        }
        if (blocks.extentBytes() > buffer.remaining()) {
            throw new IllegalArgumentException("the " + name + " has " + buffer.remaining()
                    + " bytes, but its blocks need " + blocks.extentBytes());
        }
    }

    private int blockBytes(String name, ByteBuffer buffer) {
        if (buffer.remaining() % size != 0) {
            throw new IllegalArgumentException(
                    "the " + name + "'s " + buffer.remaining() + " bytes do not make " + size + " equal blocks");
        }
        return buffer.remaining() / size;
    }

    private static void checkLength(String name, ByteBuffer buffer, int bytes) {
        if (buffer.remaining() != bytes) {
            throw new IllegalArgumentException(
                    "the " + name + " has " + buffer.remaining() + " bytes from position to limit, but needs " + bytes);
        }
    }

    private static void checkWritable(ByteBuffer out) {
        if (out.isReadOnly()) {
            throw new IllegalArgumentException("the output is read-only");
        }
    }

    private boolean isRoot(int root) {
        return checked(root) == rank;
    }

    /** Returns a rank of the group. */
    int checked(int candidate) {
        if (candidate < 0 || candidate >= size) {
            throw new IllegalArgumentException("the group has ranks 0 to " + (size - 1) + ", not " + candidate);
        }
        return candidate;
    }

    private static <T> T atRoot(@Nullable T argument, String name) {
        if (argument == null) {
            throw new IllegalArgumentException("the root, and a rank that works in place, must give the " + name);
        }
        return argument;
    }
}
