package dev.weft.kit.loop;

import java.lang.System.Logger.Level;
import java.util.concurrent.locks.LockSupport;

/** Automatic progress: a daemon that stands by while callers poll or wait, and takes over when they stay away. */
final class ProgressThread {
    private static final long STAND_BY_NS = 500_000;

    private final EventLoop loop;
    final Thread thread = new Thread(this::run, "weft-progress");
    private final EventLoop.Goal callerIsBack;
    private boolean dormant;

    ProgressThread(EventLoop loop) {
        this.loop = loop;
        callerIsBack = seen -> loop.callerPasses() != seen || loop.hasWaitingCallers();
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Called with the lock held, when the last waiting caller leaves. */
    void rouse() {
        if (dormant) {
            dormant = false;
            LockSupport.unpark(thread);
        }
    }

    private void run() {
        long seen = 0;
        // These reads are made without the lock, which a busy caller should keep to itself. Parking renews them.
        while (!loop.isClosed()) {
            Thread.interrupted(); // Parking would never sleep again.
            if (loop.callerPasses() == seen && takeOver(seen)) {
                LockSupport.park(this);
            }
            seen = loop.callerPasses();
            LockSupport.parkNanos(this, STAND_BY_NS);
        }
    }

    /** Returns whether a waiting caller does the work, so that there is no need even to stand by. */
    private boolean takeOver(long seen) {
        loop.lock();
        try {
            if (!callerIsBack.isMet(seen)) {
                loop.work(callerIsBack, seen, Long.MAX_VALUE);
            }
            dormant = loop.hasWaitingCallers() && !loop.isClosed();
            return dormant;
        } catch (InterruptedException e) {
            return false; // Only closing the domain ends its progress.
        } catch (RuntimeException | OutOfMemoryError e) {
            System.getLogger("dev.weft.kit").log(Level.ERROR, "automatic progress failed, and goes on", e);
            return false;
        } finally {
            loop.unlock();
        }
    }
}
