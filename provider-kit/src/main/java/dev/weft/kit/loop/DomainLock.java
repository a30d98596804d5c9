package dev.weft.kit.loop;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A reentrant lock with one condition, which costs one atomic instruction when nobody contends. A {@link ReentrantLock}
 * also fences when it is released and stores its owner twice, which together cost more than a small message.
 */
final class DomainLock {
    private static final int TRIES_BEFORE_PARKING = 32;

    /** With no fence, a release can miss a contender that has only just announced itself. So that one looks again. */
    private static final long LOOK_AGAIN_NS = 1_000_000;

    private static final VarHandle HELD = field("held", boolean.class);
    private static final VarHandle HOLDS = field("holds", int.class);
    private static final VarHandle PARKED_CONTENDER = field("parkedContender", Thread.class);

    /** Lets one contender at a time try for the lock. */
    private final ReentrantLock turnstile = new ReentrantLock();

    private final ArrayDeque<Thread> awaitingSignal = new ArrayDeque<>();

    @SuppressWarnings("UnusedVariable") // through HELD
    private boolean held;

    /** Written after {@link #lastOwner}, so whoever sees it above 0 sees the owner too. */
    private int holds;

    private @Nullable Thread lastOwner;
    private volatile @Nullable Thread parkedContender;

    private static VarHandle field(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(DomainLock.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    void lock() {
        if (HELD.compareAndSet(this, false, true)) {
            own();
        } else {
            lockInTurn();
        }
    }

    private void own() {
        Thread self = Thread.currentThread();
        if (lastOwner != self) {
            lastOwner = self;
        }
        HOLDS.setRelease(this, 1);
    }

    /** Takes the lock after the contender that is waiting for it. */
    void lockInTurn() {
        if ((int) HOLDS.getAcquire(this) > 0 && lastOwner == Thread.currentThread()) {
            HOLDS.setRelease(this, holds + 1);
            return;
        }
        turnstile.lock();
        try {
            contend();
        } finally {
            turnstile.unlock();
        }
        own();
    }

    private void contend() {
        boolean interrupted = false;
        while (!tryForAWhile()) {
            parkedContender = Thread.currentThread();
            if (tryForAWhile()) {
                break;
            }
            interrupted |= park(LOOK_AGAIN_NS);
        }
        parkedContender = null;
        restoreInterrupt(interrupted);
    }

    private boolean tryForAWhile() {
        for (int i = 0; i < TRIES_BEFORE_PARKING; i++) {
            if (!(boolean) HELD.getVolatile(this) && HELD.compareAndSet(this, false, true)) {
                return true;
            }
            Thread.onSpinWait();
        }
        return false;
    }

    void unlock() {
        int left = holds - 1;
        HOLDS.setRelease(this, left);
        if (left == 0) {
            HELD.setRelease(this, false);
            if (parkedContender != null) {
                wakeContender();
            }
        }
    }

    private void wakeContender() {
        LockSupport.unpark((Thread) PARKED_CONTENDER.getAndSet(this, (Thread) null));
    }

    boolean isContended() {
        return turnstile.isLocked();
    }

    /** Lets go of the lock until a signal, the timeout or an interrupt, or for no reason. It clears and returns the interrupt. */
    boolean awaitSignal(long timeoutNs) {
        int depth = holds;
        awaitingSignal.add(Thread.currentThread());
        holds = 1;
        unlock();
        boolean interrupted = park(timeoutNs);
        lock();
        holds = depth;
        awaitingSignal.remove(Thread.currentThread());
        return interrupted;
    }

    void signalAll() {
        while (!awaitingSignal.isEmpty()) {
            LockSupport.unpark(awaitingSignal.remove());
        }
    }

    private boolean park(long timeoutNs) {
        LockSupport.parkNanos(this, timeoutNs);
        return Thread.interrupted();
    }

    static void restoreInterrupt(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
