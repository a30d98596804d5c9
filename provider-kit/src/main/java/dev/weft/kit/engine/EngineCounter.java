package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Counter;
import dev.weft.FabricException;
import dev.weft.Status;
import dev.weft.kit.loop.EventLoop;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** A counter, with the operations that wait for its thresholds. */
final class EngineCounter implements Counter, Child, Member, Op.Holder {
    private final Services services;
    private final EventLoop loop;
    private final PriorityQueue<Op> waiting = new PriorityQueue<>(
            Comparator.<Op>comparingLong(op -> op.options.threshold()).thenComparingLong(op -> op.sequence));
    private final Runnable fire = this::fire;
    private boolean fireDeferred;
    private long successes;
    private long failures;
    private long failuresEver;
    private long failuresReported;
    private boolean closed;

    EngineCounter(Services services) {
        this.services = services;
        loop = services.loop;
    }

    void count(boolean ok) {
        if (ok) {
            successes++;
        } else {
            failures++;
            failuresEver++;
        }
        loop.goalsChanged();
        // Counting happens in the middle of a link's work, which starting an operation must not re-enter.
        if (!fireDeferred && isDue()) {
            fireDeferred = true;
            loop.defer(fire);
        }
    }

    /** Starts the operation now, or once its threshold is reached. */
    void hold(Op op) {
        op.hold(this);
        waiting.add(op);
        fire();
    }

    private boolean isDue() {
        Op next = waiting.peek();
        return next != null && next.options.threshold() <= successes;
    }

    private void fire() {
        fireDeferred = false;
        while (isDue()) {
            Op op = waiting.remove();
            requireNonNull(op.peer).core.dispatch(op);
        }
    }

    @Override
    public boolean canCancel(Op op) {
        return true;
    }

    @Override
    public void abort(Op op, Status status, @Nullable FabricException cause) {
        waiting.remove(op);
        services.operations.finish(op, status, cause);
    }

    @Override
    public long value() {
        loop.lockToPoll();
        try {
            checkOpen("counter");
            loop.progress();
            return successes;
        } finally {
            loop.unlock();
        }
    }

    @Override
    public long errors() {
        loop.lock();
        try {
            checkOpen("counter");
            failuresReported = failuresEver;
            return failures;
        } finally {
            loop.unlock();
        }
    }

    @Override
    public void add(long amount) {
        change(amount, false);
    }

    @Override
    public void set(long value) {
        change(value, true);
    }

    private void change(long amount, boolean fromZero) {
        loop.lock();
        try {
            checkOpen("counter");
            fire();
            successes = (fromZero ? 0 : successes) + amount;
            if (fromZero) {
                failures = 0;
                failuresReported = failuresEver;
            }
            loop.goalsChanged();
            fire();
        } finally {
            loop.unlock();
        }
    }

    @Override
    public boolean await(long threshold, Duration timeout) throws InterruptedException {
        loop.lockToPoll();
        try {
            checkOpen("counter");
            if (successes < threshold) {
                loop.await(
                        atStart -> successes >= threshold || failuresEver != atStart || closed,
                        failuresReported,
                        timeout);
            }
            failuresReported = successes >= threshold ? failuresReported : failuresEver;
            return successes >= threshold;
        } finally {
            loop.unlock();
        }
    }

    @Override
    public Services services() {
        return services;
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public List<String> finishClose() {
        fire();
        closed = true;
        while (!waiting.isEmpty()) {
            abort(waiting.element(), Status.CANCELLED, null);
        }
        loop.goalsChanged();
        return List.of();
    }

    @Override
    public void close() {
        loop.run(() -> services.close(List.of(this)));
    }
}
