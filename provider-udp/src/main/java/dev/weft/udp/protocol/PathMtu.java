package dev.weft.udp.protocol;

/**
 * Finds the largest datagram that a path carries, by padded probes and without ICMP (RFC 8899). It tries the
 * interface's size first, then Ethernet's, and then bisects.
 */
final class PathMtu {
    /** Fits the 576 bytes that every IPv4 host takes. */
    static final int MIN_BYTES = 512;

    private static final int ETHERNET_BYTES = 1472;
    private static final int PRECISION_BYTES = 16;
    private static final int MAX_PROBES = 3;
    private static final int BLACK_HOLE_LOSSES = 4;
    private static final long RAISE_INTERVAL_NS = 600_000_000_000L;

    private final int interfaceBytes;
    private int bytes;
    private int ceilingBytes;
    private long raiseNs = Limits.NEVER;

    private boolean probing;
    private long probeNumber;
    private int failedProbes;

    private int suspectBytes;
    private int suspectLosses;

    PathMtu(int interfaceBytes) {
        this.interfaceBytes = interfaceBytes;
        bytes = Math.min(Limits.BASE_DATAGRAM_BYTES, interfaceBytes);
        ceilingBytes = interfaceBytes;
    }

    int datagramBytes() {
        return bytes;
    }

    int payloadBytes() {
        return bytes - Packet.HEADER_BYTES;
    }

    /** The size of the probe that is due, or 0. */
    int dueProbeBytes(long nowNs) {
        if (!probing && nowNs >= raiseNs) {
            raiseNs = Limits.NEVER;
            ceilingBytes = interfaceBytes;
        }
        boolean found = ceilingBytes - bytes < (ceilingBytes == interfaceBytes ? 1 : PRECISION_BYTES);
        return probing || found ? 0 : candidateBytes();
    }

    private int candidateBytes() {
        if (ceilingBytes == interfaceBytes) {
            return interfaceBytes;
        }
        return bytes < ETHERNET_BYTES && ETHERNET_BYTES <= ceilingBytes ? ETHERNET_BYTES : (bytes + ceilingBytes) / 2;
    }

    void onProbeSent(long number) {
        probing = true;
        probeNumber = number;
    }

    /** Judges the probe by later packets rather than by a timer, so that a peer that pauses fails none. */
    void onAcknowledgement(long largest, char echo, long nowNs) {
        if (probing && echo == (char) probeNumber) {
            probing = false;
            failedProbes = 0;
            bytes = candidateBytes();
        } else if (probing && largest >= probeNumber + Flight.REORDERING_PACKETS) {
            probing = false;
            if (++failedProbes == MAX_PROBES) {
                failedProbes = 0;
                ceilingBytes = candidateBytes() - 1;
                raiseNs = nowNs + RAISE_INTERVAL_NS;
            }
        }
    }

    void onDelivered(int payloadBytes) {
        if (payloadBytes >= suspectBytes) {
            suspectLosses = 0;
        }
    }

    /** Starts again from the smallest size if packets of some size keep being lost while smaller ones arrive. */
    void onLost(int largestPayloadBytes) {
        if (largestPayloadBytes + Packet.HEADER_BYTES <= MIN_BYTES || largestPayloadBytes > payloadBytes()) {
            return;
        }
        suspectBytes = largestPayloadBytes;
        if (++suspectLosses == BLACK_HOLE_LOSSES) {
            suspectLosses = 0;
            bytes = MIN_BYTES;
            ceilingBytes = interfaceBytes;
            probing = false;
            failedProbes = 0;
        }
    }
}
