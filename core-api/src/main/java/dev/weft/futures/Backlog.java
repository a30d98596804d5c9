package dev.weft.futures;

import dev.weft.Endpoint;
import dev.weft.Status;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Posts requests in order, and keeps those that find the endpoint full. Receives wait in one line and each peer's
 * operations in another, so that a slow peer holds up no other. Thread-safe.
 */
final class Backlog {
    private final Endpoint endpoint;
    private final int limit;

    private final ReentrantLock lock = new ReentrantLock();
    private final IdentityHashMap<@Nullable Object, Set<Pending<?>>> lines = new IdentityHashMap<>();
    private int waiting;
    private boolean closed;

    Backlog(Endpoint endpoint, int limit) {
        this.endpoint = endpoint;
        this.limit = limit;
    }

    /** Returns whether the request has to wait for a {@link #retry}. */
    boolean add(Pending<?> pending) {
        lock.lock();
        try {
            if (closed) {
                throw new IllegalStateException("the endpoint is closed");
            }
            if ((waiting == 0 || !lines.containsKey(line(pending))) && post(pending)) {
                return false;
            }
            if (waiting == limit) {
                pending.endUnposted("the endpoint is full, and " + limit + " operations wait for room already");
                return false;
            }
            lines.computeIfAbsent(line(pending), _ -> new LinkedHashSet<>()).add(pending);
            waiting++;
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Posts what now fits, and returns whether any request left the backlog. */
    boolean retry() {
        lock.lock();
        try {
            int before = waiting;
            if (waiting > 0) {
                lines.values().removeIf(this::drain);
            }
            return waiting < before;
        } finally {
            lock.unlock();
        }
    }

    private boolean drain(Set<Pending<?>> line) {
        for (Iterator<Pending<?>> each = line.iterator(); each.hasNext(); waiting--) {
            Pending<?> pending = each.next();
            try {
                if (!post(pending)) {
                    return false;
                }
            } catch (RuntimeException misuse) {
                pending.outcome.completeExceptionally(misuse);
            }
            each.remove();
        }
        return true;
    }

    /** Cancels a request that has not started, and returns whether it was one. Its outcome follows. */
    boolean withdraw(Pending<?> pending) {
        lock.lock();
        try {
            Set<Pending<?>> line = lines.get(line(pending));
            if (line == null || !line.remove(pending)) {
                return !pending.outcome.isDone() && endpoint.cancel(pending);
            }
            waiting--;
            if (line.isEmpty()) {
                lines.remove(line(pending));
            }
            pending.endUnposted(Status.CANCELLED.description());
            return true;
        } catch (IllegalStateException closing) {
            return false; // Closing ends the operation.
        } finally {
            lock.unlock();
        }
    }

    /** Cancels what waits, and refuses more. */
    void close() {
        lock.lock();
        try {
            closed = true;
            lines.values().forEach(line -> line.forEach(pending -> pending.endUnposted("the endpoint was closed")));
            lines.clear();
            waiting = 0;
        } finally {
            lock.unlock();
        }
    }

    private boolean post(Pending<?> pending) {
        return pending.request.post().test(endpoint, pending);
    }

    private static @Nullable Object line(Pending<?> pending) {
        return pending.request.receives() ? null : pending.request.peer();
    }
}
