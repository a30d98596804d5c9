package dev.weft.cli.bench;

import dev.weft.cli.Conversation;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** One process's part in the tests: a conversation for each of its threads, of which the first is the caller's. */
final class Side implements AutoCloseable {
    private final List<Conversation> lanes;
    private final Buffers buffers;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private List<CompletableFuture<Void>> running = List.of();

    Side(List<Conversation> lanes, Buffers buffers) {
        this.lanes = lanes;
        this.buffers = buffers;
    }

    Conversation talk() {
        return lanes.getFirst();
    }

    /** A workload for each thread. Those of the previous job lose their buffers. */
    List<Workload> setUp(Job job) {
        buffers.release();
        return lanes.stream().map(talk -> job.workload(talk, buffers)).toList();
    }

    /** Starts each workload but the first on a thread of its own. */
    void startOthers(List<Workload> workloads, Consumer<Workload> work) {
        running = workloads.stream()
                .skip(1)
                .map(workload -> CompletableFuture.runAsync(() -> work.accept(workload), threads))
                .toList();
    }

    void awaitOthers() {
        for (CompletableFuture<Void> other : running) {
            while (!other.isDone()) {
                talk().poll();
            }
            try {
                other.join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException failure ? failure : e;
            }
        }
    }

    /** A thread that still works ends when the endpoint closes. */
    @Override
    public void close() {
        threads.shutdown();
    }
}
