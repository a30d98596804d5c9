package dev.weft.kit.engine;

import dev.weft.kit.loop.EventLoop;
import java.util.ArrayDeque;

/**
 * Tells waits that room has appeared after a post returned false. A refused thread is remembered, so that its wait ends
 * even if the room appears just before the wait starts.
 */
final class RoomSignal {
    private static final int MAX_REMEMBERED_THREADS = 64;

    private final EventLoop loop;
    private final ArrayDeque<Thread> refused = new ArrayDeque<>();
    private final ArrayDeque<Thread> owed = new ArrayDeque<>();
    private long appearances;

    RoomSignal(EventLoop loop) {
        this.loop = loop;
    }

    void refuse() {
        remember(refused, Thread.currentThread());
    }

    void appear() {
        if (!refused.isEmpty()) {
            while (!refused.isEmpty()) {
                remember(owed, refused.remove());
            }
            appearances++;
            loop.goalsChanged();
        }
    }

    long appearances() {
        return appearances;
    }

    /** Whether room has appeared for this thread since it last asked. */
    boolean collect() {
        return !owed.isEmpty() && owed.remove(Thread.currentThread());
    }

    private static void remember(ArrayDeque<Thread> threads, Thread thread) {
        if (!threads.contains(thread)) {
            if (threads.size() == MAX_REMEMBERED_THREADS) {
                threads.remove();
            }
            threads.add(thread);
        }
    }
}
