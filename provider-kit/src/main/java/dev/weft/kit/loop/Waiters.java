package dev.weft.kit.loop;

import org.jspecify.annotations.Nullable;

/**
 * The threads that wait in one domain. Each spins for a while. Then one sleeps in the selector, and the rest on the lock's
 * condition. Call it with the lock held once.
 */
final class Waiters {
    /** A waiter spins about as long as a sleep and a wake-up would cost. */
    private static final long SPIN_NS = 60_000;

    private static final long SPIN_WITHOUT_YIELD_NS = 3_000;

    private final EventLoop loop;
    private final @Nullable DomainLock lock;
    private final Channels channels;
    private final Crowding crowding = new Crowding();
    private boolean sleeping;
    private boolean sleeperWoken;
    private int evictors;

    Waiters(EventLoop loop, @Nullable DomainLock lock, Channels channels) {
        this.loop = loop;
        this.lock = lock;
        this.channels = channels;
    }

    /** Whether a thread is in the selector. */
    boolean hasSleeper() {
        return sleeping;
    }

    /** Runs passes until the goal is met, the time runs out or the loop closes. Returns whether it was met. */
    boolean work(EventLoop.Goal goal, long argument, long timeoutNs) throws InterruptedException {
        long startNs = System.nanoTime();
        long workedNs = startNs;
        long nowNs = startNs;
        while (!loop.isClosed() && nowNs - startNs < timeoutNs) {
            if (nowNs - workedNs < SPIN_WITHOUT_YIELD_NS) {
                loop.unlock();
                loop.lockToPoll();
            } else if (nowNs - workedNs < SPIN_NS && !crowding.isCrowded(nowNs)) {
                giveWay();
            } else {
                sleep(timeoutNs - (nowNs - startNs), nowNs);
            }
            boolean worked = loop.runPass(false);
            if (goal.isMet(argument)) {
                return true;
            }
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            nowNs = System.nanoTime();
            workedNs = worked ? nowNs : workedNs;
        }
        return false;
    }

    private void giveWay() {
        loop.unlock();
        lockAfterOthers();
    }

    /** Lets other threads have the lock first, and the core too unless they would keep it. Call it without the lock. */
    @SuppressWarnings("ThreadPriorityCheck") // the thread that we wait for may need this very core
    void lockAfterOthers() {
        long startNs = System.nanoTime();
        if (!crowding.isCrowded(startNs)) {
            Thread.yield();
            long endNs = System.nanoTime();
            loop.lock();
            crowding.yielded(startNs, endNs);
        } else if (lock != null) {
            lock.lockInTurn();
        }
    }

    private void sleep(long timeoutNs, long nowNs) throws InterruptedException {
        loop.readClockSoon();
        if (sleeping) {
            follow(timeoutNs);
            return;
        }
        if (evictors > 0 || !loop.prepareToSleep()) {
            giveWay();
            return;
        }
        long sleepNs = Math.min(timeoutNs, loop.nanosToNextTimer(nowNs));
        if (sleepNs <= 0) {
            return;
        }
        sleeping = true;
        sleeperWoken = false;
        loop.unlock();
        try {
            channels.sleep(sleepNs);
        } finally {
            loop.lock();
            sleeping = false;
            loop.readClockSoon();
            if (lock != null) {
                lock.signalAll();
            }
        }
        channels.dispatch();
    }

    private void follow(long timeoutNs) throws InterruptedException {
        if (lock == null) {
            throw new IllegalStateException("two threads are inside a domain that was opened with Threading.DOMAIN");
        }
        if (lock.awaitSignal(timeoutNs)) {
            throw new InterruptedException();
        }
    }

    /** The sleeper passes it on to the others. */
    void wakeSleeper() {
        if (sleeping && !sleeperWoken) {
            sleeperWoken = true;
            channels.wakeup();
        }
    }

    // While anyone evicts, nobody goes back to sleep: the sleeper would otherwise do so before it gave the lock up.
    void evictSleeper() {
        evictors++;
        boolean interrupted = false;
        while (sleeping && lock != null) {
            wakeSleeper();
            interrupted |= lock.awaitSignal(Long.MAX_VALUE);
        }
        DomainLock.restoreInterrupt(interrupted);
        evictors--;
    }
}
