package dev.weft.futures;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The future of one operation. Whatever would complete it from outside first has to end the operation. */
final class OperationFuture<T> extends GuardedFuture<T> {
    private final Pending<T> pending;

    /** Completes the future, in place of a failure, if the operation ends as cancelled. */
    private volatile @Nullable Runnable whenCancelled;

    private OperationFuture(Pump pump, Request<T> request) {
        super(pump);
        pending = new Pending<>(request);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the callback does not throw
    static <T> CompletableFuture<T> start(Pump pump, Request<T> request) {
        OperationFuture<T> future = new OperationFuture<>(pump, request);
        pump.engage();
        try {
            pump.submit(future.pending);
        } catch (RuntimeException misuse) {
            pump.release();
            throw misuse;
        }
        future.pending.outcome.whenComplete(future::ended);
        return future;
    }

    /** Only callbacks need the pump's thread. A failure always goes there, since it can come with the backlog locked. */
    private void ended(@Nullable T value, @Nullable Throwable failure) {
        if (failure == null && getNumberOfDependents() == 0) {
            deliver(value, null);
        } else {
            pump.execute(() -> deliver(value, failure));
        }
    }

    private void deliver(@Nullable T value, @Nullable Throwable failure) {
        Runnable instead = whenCancelled;
        if (failure == null) {
            super.complete(value);
        } else if (instead != null && Pending.isCancellation(failure)) {
            instead.run();
        } else {
            super.completeExceptionally(failure);
        }
        pump.release();
    }

    /** A quick operation then needs no other thread, which may be waiting for a core. */
    @Override
    void beforeWait() {
        super.beforeWait();
        if (!isDone()) {
            pump.pollBriefly(pending);
        }
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return completeExceptionally(new CancellationException()) || isCancelled();
    }

    @Override
    public boolean complete(@Nullable T value) {
        return withdraw(() -> super.complete(value));
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        return withdraw(() -> super.completeExceptionally(failure));
    }

    private boolean withdraw(Runnable ending) {
        Runnable earlier = whenCancelled;
        whenCancelled = ending;
        if (!pump.backlog.withdraw(pending)) {
            whenCancelled = earlier;
            return false;
        }
        ending.run(); // The pump may have been quicker, to the same effect.
        return true;
    }

    @Override
    public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
        return expire(unit.toNanos(timeout), () -> super.completeExceptionally(new TimeoutException()));
    }

    @Override
    public CompletableFuture<T> completeOnTimeout(T value, long timeout, TimeUnit unit) {
        return expire(unit.toNanos(timeout), () -> super.complete(value));
    }

    private CompletableFuture<T> expire(long timeoutNs, Runnable ending) {
        after(timeoutNs, () -> {
            whenCancelled = ending;
            if (!pump.backlog.withdraw(pending)) {
                after(Pump.GRACE.toNanos(), () -> pump.sever(pending));
            }
        });
        return this;
    }

    /** Runs a task on the pump unless the operation ends first, which also frees the timer. */
    @SuppressWarnings("FutureReturnValueIgnored") // the callback only queues a task
    private void after(long delayNs, Runnable task) {
        pending.outcome
                .handle((value, failure) -> false)
                .completeOnTimeout(true, delayNs, TimeUnit.NANOSECONDS)
                .thenAccept(expired -> {
                    if (expired) {
                        pump.execute(task);
                    }
                });
    }
}
