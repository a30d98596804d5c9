package dev.weft.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Calls every collective once, and compares each result with what the definition says. A rank works the expected values
 * out by itself, since every element is a function of who sends it to whom. Buffers have guards before and after.
 */
final class Sweep {
    private static final int GUARD_BYTES = 12;
    private static final byte GUARD = 0x5a;

    private interface Blocking {
        void call() throws InterruptedException;
    }

    private final Group group;
    private final AsyncGroup async;
    private final int rank;
    private final int size;
    private final int count;
    private final int round;
    private final int root;
    private final boolean inPlace;

    /**
     * @param count the 32-bit elements of a vector or block
     * @param round chooses the root, the kind of buffer, and which ranks block
     */
    Sweep(Group group, int count, int round, boolean inPlace) {
        this.group = group;
        this.count = count;
        this.round = round;
        this.inPlace = inPlace;
        async = group.async();
        rank = group.rank();
        size = group.size();
        root = round % size;
    }

    void all() throws Exception {
        vectors();
        for (boolean variable : new boolean[] {false, true}) {
            gathers(variable);
            alltoall(variable);
        }
    }

    void vectors() throws Exception {
        ByteBuffer shared = vector(count, i -> rank == root ? value(root, 0, i) : 0);
        ByteBuffer buffer = rank == root ? readOnly(shared) : shared;
        call(() -> group.broadcast(buffer, root), () -> async.broadcast(buffer, root));
        check("broadcast", shared, vector(count, i -> value(root, 0, i)));

        ByteBuffer own = vector(count, i -> value(rank, 0, i));
        ByteBuffer sums = vector(count, this::sum);
        ByteBuffer atRoot = output(own, count);
        ByteBuffer reduced = inPlace ? atRoot : readOnly(own);
        ByteBuffer target = rank == root ? atRoot : null;
        call(
                () -> group.reduce(reduced, target, AtomicOp.SUM, DataType.INT32, root),
                () -> async.reduce(reduced, target, AtomicOp.SUM, DataType.INT32, root));
        check("reduce", rank == root ? atRoot : reduced, rank == root ? sums : vector(count, i -> value(rank, 0, i)));

        ByteBuffer in = vector(count, i -> value(rank, 0, i));
        ByteBuffer out = output(in, count);
        call(
                () -> group.allreduce(input(in), out, AtomicOp.SUM, DataType.INT32),
                () -> async.allreduce(input(in), out, AtomicOp.SUM, DataType.INT32));
        check("allreduce", out, sums);

        ByteBuffer whole = vector(size * count, i -> value(rank, 0, i));
        ByteBuffer part = output(whole, count);
        call(
                () -> group.reduceScatter(input(whole), part, AtomicOp.SUM, DataType.INT32),
                () -> async.reduceScatter(input(whole), part, AtomicOp.SUM, DataType.INT32));
        IntUnaryOperator kept = i -> i / count == rank ? sum(i) : value(rank, 0, i);
        check("reduceScatter", part, inPlace ? vector(size * count, kept) : vector(count, i -> sum(rank * count + i)));
    }

    private void gathers(boolean variable) throws Exception {
        Blocks blocks = blocks(variable, owner -> length(variable, owner, owner));
        IntBinaryOperator values = (owner, i) -> value(owner, 0, i);
        IntBinaryOperator ownOnly = (owner, i) -> owner == rank ? value(rank, 0, i) : 0;
        IntBinaryOperator start = inPlace ? ownOnly : (owner, i) -> 0;
        ByteBuffer full = filled(blocks, values);
        ByteBuffer own = vector(blocks.length(rank) / 4, i -> value(rank, 0, i));
        boolean needsAll = inPlace || rank == root;
        Blocks rootsBlocks = needsAll ? blocks : null;

        ByteBuffer gathered = needsAll ? filled(blocks, start) : null;
        ByteBuffer given = inPlace ? gathered : readOnly(own);
        if (variable) {
            call(
                    () -> group.gather(given, gathered, rootsBlocks, root),
                    () -> async.gather(given, gathered, rootsBlocks, root));
        } else {
            call(() -> group.gather(given, gathered, root), () -> async.gather(given, gathered, root));
        }
        if (needsAll) {
            check("gather", gathered, rank == root ? full : filled(blocks, ownOnly));
        }

        ByteBuffer all = filled(blocks, start);
        ByteBuffer share = inPlace ? all : readOnly(own);
        if (variable) {
            call(() -> group.allgather(share, all, blocks), () -> async.allgather(share, all, blocks));
        } else {
            call(() -> group.allgather(share, all), () -> async.allgather(share, all));
        }
        check("allgather", all, full);

        ByteBuffer dealt = needsAll ? input(filled(blocks, rank == root ? values : (owner, i) -> 0)) : null;
        ByteBuffer hand = output(dealt, blocks.length(rank) / 4);
        if (variable) {
            call(
                    () -> group.scatter(dealt, rootsBlocks, hand, root),
                    () -> async.scatter(dealt, rootsBlocks, hand, root));
        } else {
            call(() -> group.scatter(dealt, hand, root), () -> async.scatter(dealt, hand, root));
        }
        check("scatter", hand, !inPlace ? own : rank == root ? full : filled(blocks, ownOnly));
    }

    private void alltoall(boolean variable) throws Exception {
        Blocks going = blocks(variable, to -> length(variable, rank, to));
        Blocks coming = blocks(variable, from -> length(variable, from, rank));
        ByteBuffer in = input(filled(going, (to, i) -> value(rank, to, i)));
        ByteBuffer out = inPlace ? in : filled(coming, (from, i) -> 0);
        if (variable) {
            call(() -> group.alltoall(in, going, out, coming), () -> async.alltoall(in, going, out, coming));
        } else {
            call(() -> group.alltoall(in, out), () -> async.alltoall(in, out));
        }
        check("alltoall", out, filled(coming, (from, i) -> value(from, rank, i)));
    }

    /** Variable lengths run from empty to about twice the count. In place, the two ways must be equally long. */
    private int length(boolean variable, int from, int to) {
        return variable ? count * ((from + (inPlace ? to : 2 * to) + round) % 5) / 2 : count;
    }

    /** Variable blocks lie in reverse order, with gaps. */
    private Blocks blocks(boolean variable, IntUnaryOperator elements) {
        int[] lengths =
                IntStream.range(0, size).map(i -> 4 * elements.applyAsInt(i)).toArray();
        int[] offsets = new int[size];
        for (int i = size - 2; i >= 0; i--) {
            offsets[i] = offsets[i + 1] + lengths[i + 1] + 3;
        }
        return variable ? Blocks.at(offsets, lengths) : Blocks.of(lengths);
    }

    private int value(int from, int to, int index) {
        return (from + 1) * 0x9E3779B1 * (2 * index + 1) + to * 7919 + round;
    }

    private int sum(int index) {
        int sum = 0;
        for (int from = 0; from < size; from++) {
            sum += value(from, 0, index);
        }
        return sum;
    }

    private void call(Blocking blocking, Callable<CompletableFuture<Void>> future) throws Exception {
        if ((rank + round) % 3 == 0) {
            future.call().get();
        } else {
            blocking.call();
        }
    }

    private ByteBuffer input(ByteBuffer buffer) {
        return inPlace ? buffer : readOnly(buffer);
    }

    private ByteBuffer output(ByteBuffer in, int elements) {
        return inPlace ? in : vector(elements, i -> 0);
    }

    private static ByteBuffer readOnly(ByteBuffer buffer) {
        return buffer.asReadOnlyBuffer().order(buffer.order());
    }

    private ByteBuffer vector(int elements, IntUnaryOperator values) {
        return filled(Blocks.of(4 * elements), (_, i) -> values.applyAsInt(i));
    }

    private ByteBuffer filled(Blocks blocks, IntBinaryOperator values) {
        int capacity = blocks.extentBytes() + 2 * GUARD_BYTES;
        byte[] guards = new byte[capacity];
        Arrays.fill(guards, GUARD);
        ByteBuffer buffer = (rank + round) % 2 == 0
                ? ByteBuffer.wrap(guards)
                : ByteBuffer.allocateDirect(capacity).put(0, guards);
        buffer.order(round % 4 < 2 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        for (int block = 0; block < blocks.count(); block++) {
            for (int i = 0; i < blocks.length(block) / 4; i++) {
                buffer.putInt(GUARD_BYTES + blocks.offset(block) + 4 * i, values.applyAsInt(block, i));
            }
        }
        return buffer.position(GUARD_BYTES).limit(capacity - GUARD_BYTES);
    }

    private void check(String collective, ByteBuffer actual, ByteBuffer expected) {
        assertThat(actual.duplicate().clear().mismatch(expected.duplicate().clear()))
                .as("the first wrong byte after %s of %d, round %d, in place %b", collective, count, round, inPlace)
                .isEqualTo(-1);
        assertThat(actual.position()).isEqualTo(GUARD_BYTES);
        assertThat(actual.limit()).isEqualTo(expected.limit());
    }
}
