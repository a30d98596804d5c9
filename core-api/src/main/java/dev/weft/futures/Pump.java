package dev.weft.futures;

import dev.weft.CompletionHandler;
import dev.weft.CompletionQueue;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.FabricException;
import dev.weft.Peer;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that reads an endpoint's completions and runs futures' callbacks. It stays out of the completion queue
 * while nobody relies on it, so that a blocking call that ends quickly involves no second thread.
 */
final class Pump {
    /** How long an operation that is under way gets to end by itself, once its caller wants it stopped. */
    static final Duration GRACE = Duration.ofMillis(100);

    /** About what it costs to hand a wait to the thread and be woken by it. */
    private static final long POLL_NS = 20_000;

    private static final Duration LONG_WAIT = Duration.ofHours(1);
    private static final CompletionHandler HANDLER = done -> {
        if (done.context() instanceof Pending<?> pending) {
            pending.end(done);
        }
    };

    final Endpoint endpoint;
    final Backlog backlog;

    private final CompletionQueue completions;
    private final Thread thread = new Thread(this::run, "weft-futures");
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicInteger dependants = new AtomicInteger();
    private volatile boolean finished;

    Pump(Endpoint endpoint, int backlogLimit) {
        this.endpoint = endpoint;
        completions = endpoint.completions();
        backlog = new Backlog(endpoint, backlogLimit);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    boolean isCurrentThread() {
        return Thread.currentThread() == thread;
    }

    void submit(Pending<?> pending) {
        if (backlog.add(pending)) {
            completions.wakeup();
        }
    }

    /** Keeps the thread reading completions until the matching {@link #release}. */
    void engage() {
        if (dependants.getAndIncrement() == 0) {
            LockSupport.unpark(thread);
        }
    }

    void release() {
        if (dependants.decrementAndGet() == 0 && finished) {
            LockSupport.unpark(thread);
        }
    }

    /** Runs a task on the thread, which must be engaged. */
    void execute(Runnable task) {
        tasks.add(task);
        if (!isCurrentThread()) {
            rouse();
        }
    }

    private void rouse() {
        LockSupport.unpark(thread);
        completions.wakeup();
    }

    private void run() {
        while (!finished || dependants.get() > 0) {
            Thread.interrupted(); // A callback may have left it set, and only closing ends this thread.
            try {
                Runnable task = tasks.poll();
                if (task != null) {
                    task.run();
                } else if (finished || dependants.get() == 0) {
                    LockSupport.park(this);
                } else {
                    await(LONG_WAIT);
                }
            } catch (InterruptedException e) {
                // As above.
            } catch (RuntimeException e) {
                System.getLogger("dev.weft.futures").log(Level.ERROR, "reading completions failed, and goes on", e);
            }
        }
    }

    /** Waits for completions or for room. It leaves callbacks to {@link #execute}. */
    void await(Duration timeout) throws InterruptedException {
        try {
            completions.await(HANDLER, backlog.retry() ? Duration.ZERO : timeout);
        } catch (IllegalStateException closed) {
            finish();
        }
    }

    /** Reads the completions that are ready, on any thread. It leaves callbacks to {@link #execute}. */
    void poll() {
        try {
            completions.poll(HANDLER);
        } catch (IllegalStateException closed) {
            finish();
        }
    }

    /** Polls for as long as a sleep would cost, and returns whether the operation has ended. */
    boolean pollBriefly(Pending<?> pending) {
        long startNs = System.nanoTime();
        do {
            poll();
        } while (!pending.outcome.isDone() && System.nanoTime() - startNs < POLL_NS);
        return pending.outcome.isDone();
    }

    /** Ends an operation that is under way. Only the end of its connection takes its buffer back. */
    void sever(Pending<?> pending) {
        poll();
        Peer peer = pending.request.peer();
        if (pending.outcome.isDone()) {
            return;
        }
        try {
            if (endpoint.domain().info().offer().type() == EndpointType.MSG) {
                close();
            } else if (peer != null) {
                endpoint.peers().disconnect(peer);
            }
        } catch (IllegalStateException | FabricException closed) {
            // The operations' own outcomes tell of it.
        }
    }

    void close() {
        backlog.close();
        try {
            endpoint.close();
        } finally {
            poll();
            finish();
        }
    }

    private void finish() {
        backlog.close();
        finished = true;
        rouse();
    }
}
