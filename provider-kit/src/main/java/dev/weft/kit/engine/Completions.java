package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.CompletionHandler;
import dev.weft.CompletionQueue;
import dev.weft.kit.loop.EventLoop;
import java.time.Duration;

/** A completion queue. It holds the operations' own records, so it has no size to overrun. */
final class Completions implements CompletionQueue, Child {
    final RoomSignal room;
    private final Services services;
    private final EventLoop loop;
    private final Operations operations;
    private final Wakeups wakeups;
    private int firstNumber;
    private int lastNumber;
    private int size;
    private final EventLoop.Goal hasNews = this::hasNews;
    private boolean closing;
    private boolean closed;

    Completions(Services services) {
        this.services = services;
        loop = services.loop;
        operations = services.operations;
        room = new RoomSignal(loop);
        wakeups = new Wakeups(loop);
    }

    void add(Op op) {
        add(op, op, 1);
    }

    /** Appends a linked run of records. */
    void add(Op runFirst, Op runLast, int count) {
        if (size == 0) {
            firstNumber = runFirst.number;
        } else {
            operations.at(lastNumber).nextNumber = runFirst.number;
        }
        lastNumber = runLast.number;
        size += count;
        loop.goalsChanged();
    }

    @Override
    public int poll(CompletionHandler handler, int limit) {
        requireNonNull(handler, "handler");
        if (limit < 0) {
            throw new IllegalArgumentException("the limit is negative: " + limit);
        }
        loop.lockToPoll();
        try {
            checkReadable();
            if (size == 0) {
                loop.progress();
            } else {
                loop.progressUnlessRecent();
            }
            return size == 0 ? 0 : deliver(handler, limit);
        } finally {
            loop.unlock();
        }
    }

    @Override
    public int await(CompletionHandler handler, Duration timeout) throws InterruptedException {
        requireNonNull(handler, "handler");
        loop.lockToPoll();
        try {
            checkReadable();
            loop.await(hasNews, wakeups.answered() + room.appearances(), room.collect() ? Duration.ZERO : timeout);
            wakeups.answer();
            room.collect();
            return size == 0 ? 0 : deliver(handler, Integer.MAX_VALUE);
        } finally {
            loop.unlock();
        }
    }

    private boolean hasNews(long signalsAtStart) {
        return size > 0 || isFinished() || wakeups.asked() + room.appearances() != signalsAtStart;
    }

    private void checkReadable() {
        if (isFinished() && size == 0) {
            throw new IllegalStateException("the completion queue is closed");
        }
    }

    // Only what is ready now: a handler that posts could otherwise keep the call from ever returning.
    // Empty polls stay out of it, since the JIT inlines nothing at a call that few of a method's runs reach.
    private int deliver(CompletionHandler handler, int limit) {
        int ready = Math.min(limit, size);
        int count = 0;
        for (; count < ready && size > 0; count++) {
            Op op = operations.at(firstNumber);
            firstNumber = op.nextNumber;
            size--;
            operations.release(op);
            loop.unlock();
            try {
                handler.onCompletion(op);
            } finally {
                loop.lock();
                operations.recycle(op);
            }
        }
        return count;
    }

    @Override
    public void wakeup() {
        wakeups.ask();
    }

    @Override
    public Services services() {
        return services;
    }

    @Override
    public boolean isClosed() {
        return closing || loop.isClosed();
    }

    /** Closing cancels operations, whose completions are still to come. */
    private boolean isFinished() {
        return closed || loop.isClosed();
    }

    @Override
    public void close() {
        loop.run(() -> {
            try {
                closing = true;
                services.close(member -> member.dependsOn(this));
            } finally {
                closed = true;
                loop.goalsChanged();
            }
        });
    }
}
