package dev.weft.udp.protocol;

/** Estimates the round trip as RFC 6298 does, less the peer's own delay as in RFC 9002, section 5. */
final class RoundTrip {
    /** A quarter of RFC 9002's. A needless probe is two small packets, and a late one stalls a fast network. */
    private static final long GRANULARITY_NS = 250_000;

    private static final long FIRST_TIMEOUT_NS = 20_000_000;

    private boolean measured;
    private long minimumNs = Long.MAX_VALUE;
    private long latestNs;
    private long smoothedNs;
    private long variationNs;

    void sample(long elapsedNs, long peerDelayNs) {
        minimumNs = Math.min(minimumNs, elapsedNs);
        latestNs = elapsedNs - peerDelayNs >= minimumNs ? elapsedNs - peerDelayNs : elapsedNs;
        variationNs = measured ? (3 * variationNs + Math.abs(smoothedNs - latestNs)) / 4 : latestNs / 2;
        smoothedNs = measured ? (7 * smoothedNs + latestNs) / 8 : latestNs;
        measured = true;
    }

    /** The round trip to pace by. One pause of the peer must not slow the many flights that follow it. */
    long pacingNs() {
        return Math.min(latestNs, smoothedNs);
    }

    /** How long after its sending a packet that was overtaken counts as lost. */
    long lossDelayNs() {
        return Math.max(Math.max(latestNs, smoothedNs) * 9 / 8, GRANULARITY_NS);
    }

    /** How long an acknowledgement that is sent at once may take. */
    long timeoutNs() {
        return measured ? smoothedNs + Math.max(4 * variationNs, GRANULARITY_NS) : FIRST_TIMEOUT_NS;
    }
}
