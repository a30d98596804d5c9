package dev.weft.kit.engine;

import dev.weft.kit.loop.EventLoop;
import java.util.concurrent.atomic.AtomicLong;

/** A queue's {@code wakeup()}: it ends the waits in progress, or else the next one. */
final class Wakeups {
    private final EventLoop loop;
    private final AtomicLong asked = new AtomicLong();
    private long answered;

    Wakeups(EventLoop loop) {
        this.loop = loop;
    }

    /** From any thread, without the lock. */
    void ask() {
        asked.incrementAndGet();
        loop.goalsChangedFromOutside();
    }

    /** A wait ends when this differs from what {@link #answered} was at its start. */
    long asked() {
        return asked.get();
    }

    long answered() {
        return answered;
    }

    void answer() {
        answered = asked.get();
    }
}
