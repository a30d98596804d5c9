package dev.weft.kit.loop;

import dev.weft.kit.link.Reactor;
import java.util.PriorityQueue;

/** A domain's timers, by deadline. Starting one allocates nothing. */
final class Timers {
    private final PriorityQueue<Entry> running =
            new PriorityQueue<>((a, b) -> Long.signum(a.deadlineNs - b.deadlineNs));
    private final Runnable onEarlierDeadline;

    Timers(Runnable onEarlierDeadline) {
        this.onEarlierDeadline = onEarlierDeadline;
    }

    Reactor.Timer create(Runnable onExpiry) {
        return new Entry(onExpiry);
    }

    long nanosToNext(long nowNs) {
        Entry next = running.peek();
        return next == null ? Long.MAX_VALUE : next.deadlineNs - nowNs;
    }

    void runExpired(long nowNs) {
        while (nanosToNext(nowNs) <= 0) {
            Entry expired = running.remove();
            expired.started = false;
            expired.onExpiry.run();
        }
    }

    private final class Entry implements Reactor.Timer {
        final Runnable onExpiry;
        long deadlineNs;
        boolean started;

        Entry(Runnable onExpiry) {
            this.onExpiry = onExpiry;
        }

        @Override
        public void start(long delayNs) {
            if (!started) {
                started = true;
                deadlineNs = System.nanoTime() + Math.max(delayNs, 1);
                running.add(this);
                if (running.peek() == this) {
                    onEarlierDeadline.run();
                }
            }
        }

        @Override
        public void cancel() {
            if (started) {
                started = false;
                running.remove(this);
            }
        }
    }
}
