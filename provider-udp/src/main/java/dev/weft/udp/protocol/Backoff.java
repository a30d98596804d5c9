package dev.weft.udp.protocol;

/** Doubles a timeout each time that it expires, but leaves room for many tries before the peer counts as dead. */
final class Backoff {
    private static final long LONGEST_NS = 500_000_000;
    private static final int MIN_TRIES = 20;
    private static final int MAX_DOUBLINGS = 16;

    private final long ceilingNs;
    private int timeouts;

    Backoff(Limits limits) {
        ceilingNs = Math.min(LONGEST_NS, limits.timeoutNs() / MIN_TRIES);
    }

    long delayNs(long firstNs) {
        return Math.max(firstNs, Math.min(firstNs << timeouts, ceilingNs));
    }

    int timeouts() {
        return timeouts;
    }

    void onTimeout() {
        timeouts = Math.min(timeouts + 1, MAX_DOUBLINGS);
    }

    void reset() {
        timeouts = 0;
    }
}
