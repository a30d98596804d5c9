package dev.weft.udp.protocol;

/** NewReno with pacing, after RFC 9002, section 7. It counts the bytes of the stream. */
final class Congestion {
    private static final int INITIAL_WINDOW_BYTES = 12_000;

    /** A sleeping sender wakes once a millisecond at best, so this much time's worth may leave at once. */
    private static final long BURST_NS = 2_000_000;

    private final PathMtu mtu;
    private final int maxWindowBytes;
    private long windowBytes = INITIAL_WINDOW_BYTES;
    private long thresholdBytes = Long.MAX_VALUE;
    private long ackedTowardGrowth;
    private long recoveryEndNumber = Long.MIN_VALUE;
    private long releaseNs;

    Congestion(PathMtu mtu, int maxWindowBytes) {
        this.mtu = mtu;
        this.maxWindowBytes = maxWindowBytes;
    }

    long windowBytes() {
        return Math.max(windowBytes, 2L * mtu.payloadBytes());
    }

    /** When pacing lets the next packet go. */
    long releaseNs() {
        return releaseNs;
    }

    void onSent(int bytes, long roundTripNs, long nowNs) {
        if (roundTripNs > BURST_NS) {
            long bytesPerRoundTrip = windowBytes < thresholdBytes ? 2 * windowBytes() : windowBytes() * 5 / 4;
            releaseNs = Math.max(releaseNs, nowNs - BURST_NS) + bytes * roundTripNs / bytesPerRoundTrip;
        }
    }

    /** A window that is less than half used has not been tried, and does not grow. */
    void onAcked(long number, int bytes, long inFlightBytes) {
        long window = windowBytes();
        if (number < recoveryEndNumber || 2 * inFlightBytes < window) {
            return;
        }
        if (window < thresholdBytes) {
            window += bytes;
        } else {
            ackedTowardGrowth += bytes;
            if (ackedTowardGrowth >= window) {
                ackedTowardGrowth -= window;
                window += mtu.payloadBytes();
            }
        }
        windowBytes = Math.min(window, maxWindowBytes);
    }

    /** Halves the window, once for all the packets that were in flight together. */
    void onLost(long number, long nextNumber) {
        if (number >= recoveryEndNumber) {
            recoveryEndNumber = nextNumber;
            windowBytes = windowBytes() / 2;
            thresholdBytes = windowBytes;
            ackedTowardGrowth = 0;
        }
    }

    void onPersistentCongestion() {
        windowBytes = 0;
    }
}
