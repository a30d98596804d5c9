package dev.weft.collectives;

import static java.util.Objects.requireNonNull;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A group's collectives as futures. They run on a thread of the group's, in the order called, in line with the blocking
 * ones; one rank may block where another does not. The buffers are Weft's until the future is done. Cancelling one, or
 * letting {@code orTimeout} end it, breaks the group. A callback may make blocking calls, but must not wait for a later
 * future of its group.
 */
public final class AsyncGroup {
    private final Arguments arguments;
    private final Runner runner;

    AsyncGroup(Arguments arguments, Runner runner) {
        this.arguments = arguments;
        this.runner = runner;
    }

    /** Starts {@link Group#barrier()}. */
    public CompletableFuture<Void> barrier() {
        return runner.submit(Arguments.BARRIER);
    }

    /** Starts {@link Group#broadcast(ByteBuffer, int)}. */
    public CompletableFuture<Void> broadcast(ByteBuffer buffer, int root) {
        return runner.submit(arguments.broadcast(buffer, root));
    }

    /** Starts {@link Group#reduce(ByteBuffer, ByteBuffer, AtomicOp, DataType, int)}. */
    public CompletableFuture<Void> reduce(
            ByteBuffer in, @Nullable ByteBuffer out, AtomicOp op, DataType type, int root) {
        return runner.submit(arguments.reduce(in, out, op, type, root));
    }

    /** Starts {@link Group#allreduce(ByteBuffer, ByteBuffer, AtomicOp, DataType)}. */
    public CompletableFuture<Void> allreduce(ByteBuffer in, ByteBuffer out, AtomicOp op, DataType type) {
        return runner.submit(arguments.allreduce(in, out, op, type));
    }

    /** Starts {@link Group#reduceScatter(ByteBuffer, ByteBuffer, AtomicOp, DataType)}. */
    public CompletableFuture<Void> reduceScatter(ByteBuffer in, ByteBuffer out, AtomicOp op, DataType type) {
        return runner.submit(arguments.reduceScatter(in, out, op, type));
    }

    /** Starts {@link Group#gather(ByteBuffer, ByteBuffer, int)}. */
    public CompletableFuture<Void> gather(ByteBuffer in, @Nullable ByteBuffer out, int root) {
        return runner.submit(arguments.gather(in, out, root));
    }

    /** Starts {@link Group#gather(ByteBuffer, ByteBuffer, Blocks, int)}. */
    public CompletableFuture<Void> gather(ByteBuffer in, @Nullable ByteBuffer out, @Nullable Blocks blocks, int root) {
        return runner.submit(arguments.gather(in, out, blocks, root));
    }

    /** Starts {@link Group#allgather(ByteBuffer, ByteBuffer)}. */
    public CompletableFuture<Void> allgather(ByteBuffer in, ByteBuffer out) {
        return runner.submit(arguments.allgather(in, out, null));
    }

    /** Starts {@link Group#allgather(ByteBuffer, ByteBuffer, Blocks)}. */
    public CompletableFuture<Void> allgather(ByteBuffer in, ByteBuffer out, Blocks blocks) {
        return runner.submit(arguments.allgather(in, out, requireNonNull(blocks, "blocks")));
    }

    /** Starts {@link Group#scatter(ByteBuffer, ByteBuffer, int)}. */
    public CompletableFuture<Void> scatter(@Nullable ByteBuffer in, ByteBuffer out, int root) {
        return runner.submit(arguments.scatter(in, out, root));
    }

    /** Starts {@link Group#scatter(ByteBuffer, Blocks, ByteBuffer, int)}. */
    public CompletableFuture<Void> scatter(@Nullable ByteBuffer in, @Nullable Blocks blocks, ByteBuffer out, int root) {
        return runner.submit(arguments.scatter(in, blocks, out, root));
    }

    /** Starts {@link Group#alltoall(ByteBuffer, ByteBuffer)}. */
    public CompletableFuture<Void> alltoall(ByteBuffer in, ByteBuffer out) {
        return runner.submit(arguments.alltoall(in, out));
    }

    /** Starts {@link Group#alltoall(ByteBuffer, Blocks, ByteBuffer, Blocks)}. */
    public CompletableFuture<Void> alltoall(ByteBuffer in, Blocks inBlocks, ByteBuffer out, Blocks outBlocks) {
        return runner.submit(arguments.alltoall(in, inBlocks, out, outBlocks));
    }
}
