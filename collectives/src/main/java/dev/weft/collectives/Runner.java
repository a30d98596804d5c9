package dev.weft.collectives;

import dev.weft.FabricException;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs a group's collectives one at a time, in the order called. Blocking ones run on their caller's thread, and the
 * others on a thread that exists while there are any. One that stops halfway cannot be resumed, so it breaks the group.
 */
final class Runner {
    private static final long IDLE_SECONDS = 5;

    private final Transfers net;
    private final Algorithms algorithms;
    private final ReentrantLock lock = new ReentrantLock();
    private final Queue<Queued> queue = new ConcurrentLinkedQueue<>();
    private final ExecutorService worker =
            new ThreadPoolExecutor(0, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                Thread thread = new Thread(task, "weft-collectives");
                thread.setDaemon(true);
                return thread;
            });
    private volatile boolean closed;

    Runner(Transfers net) {
        this.net = net;
        algorithms = new Algorithms(net);
    }

    /** Takes a new group through its first steps. */
    void start() throws InterruptedException {
        try {
            Greeting.perform(net);
            net.monitor.end();
        } catch (InterruptedException | RuntimeException | Error e) {
            giveUp(e);
            throw e;
        }
        run(Arguments.BARRIER);
    }

    void run(Call call) throws InterruptedException {
        checkOpen();
        try {
            // The caller does the earlier ones itself, so that a future's callback may make a blocking call.
            while (!queue.isEmpty()) {
                runQueued();
            }
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            stop(e); // The caller cannot tell whether the collective had begun.
            throw e;
        }
        try {
            perform(call);
        } finally {
            lock.unlock();
        }
    }

    CompletableFuture<Void> submit(Call call) {
        checkOpen();
        Queued queued = new Queued(call);
        queue.add(queued);
        worker.execute(() -> {
            Thread.interrupted(); // A callback may have left it set.
            try {
                runQueued();
            } catch (InterruptedException e) {
                stop(e);
            }
        });
        return queued;
    }

    private void runQueued() throws InterruptedException {
        Throwable failure = null;
        Queued next = null;
        lock.lockInterruptibly();
        try {
            next = queue.poll();
            if (next != null) {
                perform(next.call);
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            failure = e;
        } finally {
            lock.unlock();
        }
        if (next != null) {
            next.end(failure);
        }
        if (failure instanceof InterruptedException interrupt) {
            throw interrupt;
        }
    }

    private void perform(Call call) throws InterruptedException {
        try {
            net.begin(call.signature());
            algorithms.run(call);
            net.monitor.end();
        } catch (InterruptedException | RuntimeException | Error e) {
            giveUp(e);
            throw e;
        }
    }

    private void giveUp(Throwable cause) {
        net.monitor.fail(reason(cause));
        net.close(true);
    }

    private FabricException reason(Throwable cause) {
        return cause instanceof FabricException known
                ? known
                : new FabricException("rank " + net.rank + " gave up a collective: " + cause, cause);
    }

    /** Breaks the group from any thread, and returns once no buffer is in use. */
    private void stop(Throwable cause) {
        net.monitor.fail(reason(cause));
        closeTransfers(true);
    }

    void close() {
        closed = true;
        net.monitor.fail(new FabricException("rank " + net.rank + " closed its group during a collective"));
        closeTransfers(!queue.isEmpty());
    }

    private void closeTransfers(boolean failed) {
        lock.lock();
        try {
            net.close(failed);
        } finally {
            lock.unlock();
        }
    }

    boolean isClosed() {
        return closed;
    }

    void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the group is closed");
        }
    }

    /** Whatever would complete it from outside first breaks the group, since the other ranks count on this one. */
    private final class Queued extends CompletableFuture<Void> {
        final Call call;
        private volatile boolean abandoned;

        Queued(Call call) {
            this.call = call;
        }

        void end(@Nullable Throwable failure) {
            if (failure == null) {
                super.complete(null);
            } else if (!abandoned) {
                super.completeExceptionally(failure);
            }
        }

        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            return completeExceptionally(new CancellationException()) || isCancelled();
        }

        @Override
        public boolean complete(@Nullable Void value) {
            abandon(new CancellationException());
            return super.complete(null);
        }

        @Override
        public boolean completeExceptionally(Throwable failure) {
            abandon(failure);
            return super.completeExceptionally(failure);
        }

        private void abandon(Throwable cause) {
            if (!isDone()) {
                abandoned = true;
                stop(cause);
            }
        }
    }
}
