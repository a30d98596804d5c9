package dev.weft.futures;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A future that, like those derived from it, refuses to be waited for by the very thread that has to complete it. */
class GuardedFuture<T> extends CompletableFuture<T> {
    final Pump pump;

    GuardedFuture(Pump pump) {
        this.pump = pump;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new GuardedFuture<>(pump);
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        beforeWait();
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        beforeWait();
        return super.get(timeout, unit);
    }

    @Override
    public T join() {
        beforeWait();
        return super.join();
    }

    void beforeWait() {
        if (!isDone() && pump.isCurrentThread()) {
            throw new IllegalStateException("a callback cannot wait for a future of its own endpoint:"
                    + " use thenCompose, an ...Async method, or blocking()");
        }
    }
}
