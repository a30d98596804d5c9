package dev.weft.kit.loop;

import dev.weft.Progress;
import dev.weft.Threading;
import dev.weft.kit.link.Reactor;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One domain's lock and progress. Whoever holds the lock may run a pass. Unless a method says otherwise,
 * call it with the lock held once.
 */
public final class EventLoop implements Reactor {
    /** While a source is busy, the selector is asked only this often, so that few messages meet a system call. */
    private static final long SELECT_INTERVAL_NS = 250_000;

    private static final long REST_INTERVAL_NS = 5_000_000;

    private static final long QUICK_PASSES_NS = 50_000;
    private static final int MAX_PASSES_PER_CLOCK = 16;

    /** A poll looks at memory this often before it reads the clock, so that few messages arrive during the reading. */
    private static final int LOOKS_BEFORE_CLOCK = 8;

    private static final int MAX_SKIPPED_PASSES = 7;

    /** What a thread waits for. The argument saves a lambda for each wait. */
    @FunctionalInterface
    public interface Goal {
        /** Called with the lock held. */
        boolean isMet(long argument);
    }

    private final @Nullable DomainLock lock;
    private final Channels channels;
    private final Waiters waiters;
    private final Timers timers = new Timers(this::wakeSleeper);
    private final BusySources busy = new BusySources();
    private final ArrayDeque<Runnable> deferred = new ArrayDeque<>();
    private final @Nullable ProgressThread background;

    private long pass;
    private long clockedPass;
    private long callerPasses;
    private boolean passWanted;
    private int passesPerClock = 1;
    private int passesUntilClock;
    private long clockNs = System.nanoTime();
    private long selectedNs = clockNs;
    private long restedNs = clockNs;

    private int waitingCallers;
    private boolean closed;

    /** Call without the lock. */
    public EventLoop(Threading threading, Progress progress) throws IOException {
        lock = threading == Threading.DOMAIN && progress == Progress.MANUAL ? null : new DomainLock();
        channels = new Channels(this::wakeSleeper);
        waiters = new Waiters(this, lock, channels);
        background = progress == Progress.AUTO ? new ProgressThread(this) : null;
        if (background != null) {
            background.start();
        }
    }

    /** The thread of automatic progress, if there is one. It needs no lock. */
    public @Nullable Thread progressThread() {
        return background == null ? null : background.thread;
    }

    /** Takes the lock, if the domain has one. */
    public void lock() {
        if (lock != null) {
            lock.lock();
        }
    }

    /** Takes the lock for a poll. A thread that polls in a loop would otherwise starve those that are queued for it. */
    public void lockToPoll() {
        if (lock != null) {
            if (lock.isContended()) {
                waiters.lockAfterOthers();
            } else {
                lock.lock();
            }
        }
    }

    /** Releases the lock. */
    public void unlock() {
        if (lock != null) {
            lock.unlock();
        }
    }

    /** Takes the lock around a call that is not on the data path. */
    public <T> T call(Supplier<T> action) {
        lock();
        try {
            return action.get();
        } finally {
            unlock();
        }
    }

    /** Takes the lock around an action that is not on the data path. */
    public void run(Runnable action) {
        lock();
        try {
            action.run();
        } finally {
            unlock();
        }
    }

    @Override
    public Watch watch(SelectableChannel channel, int operations, Runnable onReady) throws IOException {
        return channels.watch(channel, operations, onReady);
    }

    @Override
    public Timer timer(Runnable onExpiry) {
        return timers.create(onExpiry);
    }

    @Override
    public void onEachPass(Runnable task) {
        busy.runBeforeService(task);
    }

    /** Starts to serve a source. */
    public void add(Source source, boolean pollsMemory) {
        source.pollsMemory = pollsMemory;
        signal(source);
    }

    /** Has the source served in the next pass. */
    public void signal(Source source) {
        busy.signal(source);
        passWanted = true;
        wakeSleeper();
    }

    /** Never serves the source again. */
    public void retire(Source source) {
        source.retired = true;
    }

    @Override
    public void defer(Runnable task) {
        deferred.add(task);
        passWanted = true;
        wakeSleeper();
    }

    /** Changes with every pass. */
    public long pass() {
        return pass;
    }

    /**
     * Runs a pass for a caller, which keeps the progress thread away. One that finds nothing reads the clock, so that a
     * caller who has been away hears of quiet peers and of timers at once.
     */
    public void progress() {
        callerPasses++;
        boolean worked = serveSources(false);
        runDeferred();
        if (!worked && !closed) {
            lookFurther();
        }
    }

    private void lookFurther() {
        if (clockedPass != pass) {
            for (int looks = busy.areAllInMemory() ? LOOKS_BEFORE_CLOCK : 0; looks > 0; looks--) {
                if (busy.service()) {
                    runDeferred();
                    return;
                }
            }
            keepTime(busy.needSelector(false));
        }
        if (passWanted) {
            runPass(false);
        }
    }

    /** For a caller that only wants its output to leave. */
    public void progressBriefly() {
        callerPasses++;
        runPass(false);
    }

    /** For a caller that has results to read already: skips the pass if one has just run, and nothing has asked for one. */
    public void progressUnlessRecent() {
        if (passWanted || (--passesUntilClock & MAX_SKIPPED_PASSES) == 0 || passesUntilClock <= 0) {
            callerPasses++;
            runPass(true);
        }
    }

    boolean runPass(boolean callerHasResults) {
        boolean worked = serveSources(callerHasResults);
        return runDeferred() || worked;
    }

    private boolean serveSources(boolean callerHasResults) {
        if (closed) {
            return false;
        }
        pass++;
        passWanted = false;
        boolean selects = busy.needSelector(callerHasResults);
        if (--passesUntilClock <= 0 || selects) {
            keepTime(selects);
        }
        return busy.service();
    }

    /** Runs the deferred tasks now, from outside every source. Returns whether there were any. */
    public boolean runDeferred() {
        boolean any = !deferred.isEmpty();
        while (!deferred.isEmpty()) {
            deferred.remove().run();
        }
        return any;
    }

    // Reading the clock costs as much as a message, so a caller that spins reads it only now and then.
    private void keepTime(boolean selects) {
        long nowNs = System.nanoTime();
        passesPerClock = nowNs - clockNs < QUICK_PASSES_NS ? Math.min(passesPerClock * 2, MAX_PASSES_PER_CLOCK) : 1;
        passesUntilClock = passesPerClock;
        clockNs = nowNs;
        clockedPass = pass;
        if (!waiters.hasSleeper() && (selects || channels.holdsClosed() || nowNs - selectedNs >= SELECT_INTERVAL_NS)) {
            selectedNs = nowNs;
            channels.poll();
        }
        timers.runExpired(nowNs);
        if (nowNs - restedNs >= REST_INTERVAL_NS) {
            restedNs = nowNs;
            busy.rest(false);
        }
    }

    /** Makes progress until the goal is met, the time runs out or the loop closes. It releases the lock meanwhile. */
    public boolean await(Goal goal, long argument, Duration timeout) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        progress();
        if (goal.isMet(argument)) {
            return true;
        }
        waitingCallers++;
        try {
            return work(goal, argument, TimeUnit.NANOSECONDS.convert(timeout));
        } finally {
            callerPasses++;
            if (--waitingCallers == 0 && background != null) {
                background.rouse();
            }
        }
    }

    /** As {@link #await}, keeping an interrupt for afterwards. */
    public void awaitUninterruptibly(Goal goal, Duration timeout) {
        long startNs = System.nanoTime();
        boolean interrupted = false;
        while (true) {
            try {
                await(goal, 0, timeout.minusNanos(System.nanoTime() - startNs));
                break;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        DomainLock.restoreInterrupt(interrupted);
    }

    boolean work(Goal goal, long argument, long timeoutNs) throws InterruptedException {
        return waiters.work(goal, argument, timeoutNs);
    }

    /** Arms the sources, and returns whether there is nothing left to do. */
    boolean prepareToSleep() {
        return busy.rest(true) && deferred.isEmpty();
    }

    long nanosToNextTimer(long nowNs) {
        return timers.nanosToNext(nowNs);
    }

    void readClockSoon() {
        passesUntilClock = 0;
    }

    private void wakeSleeper() {
        waiters.wakeSleeper();
    }

    /** Has waiting callers look at their goals again. */
    public void goalsChanged() {
        if (waitingCallers > 0) {
            wakeSleeper();
        }
    }

    /** As {@link #goalsChanged}, from any thread and without the lock, after a volatile write. */
    public void goalsChangedFromOutside() {
        if (lock == null) {
            channels.wakeup();
        } else {
            run(this::goalsChanged);
        }
    }

    /** Frees the descriptors and ports of closed channels now. It may release the lock meanwhile. */
    public void releaseClosedChannels() {
        if (!closed && channels.holdsClosed()) {
            waiters.evictSleeper();
            if (!closed) {
                channels.poll();
            }
        }
    }

    /** Changes whenever a caller polls or waits, and not with the passes of the progress thread. */
    public long callerPasses() {
        return callerPasses;
    }

    boolean hasWaitingCallers() {
        return waitingCallers > 0;
    }

    /** Whether {@link #close} was called. */
    public boolean isClosed() {
        return closed;
    }

    /** Ends all waits and the progress thread. It may release the lock meanwhile. */
    public void close() {
        closed = true;
        waiters.evictSleeper();
        deferred.clear();
        channels.close();
        if (background != null) {
            background.rouse();
        }
    }
}
