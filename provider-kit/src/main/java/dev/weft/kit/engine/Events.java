package dev.weft.kit.engine;

import dev.weft.Event;
import dev.weft.EventQueue;
import dev.weft.kit.loop.EventLoop;
import java.time.Duration;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** An event queue. */
final class Events implements EventQueue, Child {
    private final Services services;
    private final EventLoop loop;
    private final Wakeups wakeups;
    private final ArrayDeque<Event> unread = new ArrayDeque<>(0);
    private final EventLoop.Goal hasNews = this::hasNews;
    private boolean closed;

    Events(Services services) {
        this.services = services;
        loop = services.loop;
        wakeups = new Wakeups(loop);
    }

    void add(Event event) {
        if (!closed) {
            if (unread.size() == MAX_UNREAD_EVENTS) {
                unread.remove();
            }
            unread.add(event);
            loop.goalsChanged();
        }
    }

    @Override
    public @Nullable Event poll() {
        loop.lockToPoll();
        try {
            checkOpen("event queue");
            loop.progress();
            return unread.poll();
        } finally {
            loop.unlock();
        }
    }

    @Override
    public @Nullable Event await(Duration timeout) throws InterruptedException {
        loop.lockToPoll();
        try {
            checkOpen("event queue");
            loop.await(hasNews, wakeups.answered(), timeout);
            wakeups.answer();
            return unread.poll();
        } finally {
            loop.unlock();
        }
    }

    private boolean hasNews(long wakeupsAtStart) {
        return !unread.isEmpty() || closed || wakeups.asked() != wakeupsAtStart;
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
        return closed || loop.isClosed();
    }

    void shut() {
        closed = true;
        unread.clear();
        loop.goalsChanged();
    }

    @Override
    public void close() {
        loop.run(() -> {
            shut();
            services.close(member -> member.dependsOn(this));
        });
    }
}
