package dev.weft.kit.loop;

import dev.weft.kit.link.Reactor;
import java.time.Duration;

/**
 * A timeout that counts only time in which this process ran. It adds up ticks, so a pause, however long, counts as one.
 */
public final class Watchdog {
    private static final int TICKS = 10;

    private final Reactor.Timer timer;
    private final long tickNs;
    private final Runnable onTick;
    private final Runnable onExpiry;
    private int ticks;

    /** Each tick runs {@code onTick} first, which may {@link #feed} or {@link #stop}. */
    public Watchdog(Reactor reactor, Duration timeout, Runnable onTick, Runnable onExpiry) {
        this.onTick = onTick;
        this.onExpiry = onExpiry;
        tickNs = timeout.toNanos() / TICKS;
        timer = reactor.timer(this::tick);
        timer.start(tickNs);
    }

    private void tick() {
        timer.start(tickNs);
        ticks++;
        onTick.run();
        if (ticks >= TICKS) {
            stop();
            onExpiry.run();
        }
    }

    /** Starts the count anew. */
    public void feed() {
        ticks = 0;
    }

    /** Stops for good. */
    public void stop() {
        ticks = 0;
        timer.cancel();
    }
}
