package dev.weft.udp.protocol;

/**
 * The data packets whose fate is unknown, and the detection of their loss (RFC 9002, section 6.1). A packet's number is
 * never used again, so an acknowledgement's round trip is never in doubt.
 */
final class Flight {
    /** A packet is lost once one that was sent this many later has arrived. */
    static final int REORDERING_PACKETS = 3;

    private static final int MAX_PACKETS = Packet.MAX_LAG_PACKETS / 2;

    private static final class Sent {
        long number;
        long offset;
        long timeNs;

        /** 0 once it has been acknowledged or declared lost. */
        int bytes;

        boolean overtaken;
    }

    /** The parts of the stream to send again. */
    final RangeSet lost = new RangeSet();

    private final Congestion congestion;
    private final PathMtu mtu;
    private Sent[] ring = new Sent[0];
    private int head;
    private int count;
    private long bytes;
    private long lossNs = Limits.NEVER;

    Flight(Congestion congestion, PathMtu mtu) {
        this.congestion = congestion;
        this.mtu = mtu;
    }

    long bytes() {
        return bytes;
    }

    boolean isFull() {
        return count == MAX_PACKETS;
    }

    /** When a packet that was overtaken will count as lost. */
    long lossNs() {
        return lossNs;
    }

    private Sent at(int index) {
        return ring[(head + index) & (ring.length - 1)];
    }

    void add(long number, long offset, int payloadBytes, long nowNs) {
        if (count == ring.length) {
            grow();
        }
        Sent packet = at(count++);
        packet.number = number;
        packet.offset = offset;
        packet.timeNs = nowNs;
        packet.bytes = payloadBytes;
        packet.overtaken = false;
        bytes += payloadBytes;
    }

    private void grow() {
        Sent[] larger = new Sent[Math.max(4, 2 * count)];
        for (int i = 0; i < larger.length; i++) {
            larger[i] = i < count ? at(i) : new Sent();
        }
        ring = larger;
        head = 0;
    }

    /** Settles the packets that have arrived. Returns when the largest was sent, or NEVER if it is not here. */
    long acknowledge(Acknowledgement ack) {
        long largestSentNs = Limits.NEVER;
        long bytesBefore = bytes;
        for (int i = 0; i < count && at(i).number <= ack.largest; i++) {
            Sent packet = at(i);
            largestSentNs = packet.number == ack.largest ? packet.timeNs : Limits.NEVER;
            if (packet.bytes > 0 && ack.covers(packet.offset, packet.offset + packet.bytes)) {
                congestion.onAcked(packet.number, packet.bytes, bytesBefore);
                mtu.onDelivered(packet.bytes);
                settle(packet);
            } else {
                packet.overtaken |= ack.complete;
            }
        }
        return largestSentNs;
    }

    /** Moves the packets that are lost by now to {@link #lost}, and returns whether there were any. */
    boolean detectLoss(long largestAcked, long nextNumber, long lossDelayNs, long nowNs) {
        lossNs = Limits.NEVER;
        int largestLostBytes = 0;
        for (int i = 0; i < count && at(i).number <= largestAcked; i++) {
            Sent packet = at(i);
            if (packet.bytes == 0 || !packet.overtaken) {
                continue;
            }
            if (largestAcked - packet.number >= REORDERING_PACKETS || nowNs >= packet.timeNs + lossDelayNs) {
                lost.add(packet.offset, packet.offset + packet.bytes);
                congestion.onLost(packet.number, nextNumber);
                largestLostBytes = Math.max(largestLostBytes, packet.bytes);
                settle(packet);
            } else {
                lossNs = Math.min(lossNs, packet.timeNs + lossDelayNs);
            }
        }
        while (count > 0 && at(0).bytes == 0) {
            head++;
            count--;
        }
        mtu.onLost(largestLostBytes);
        return largestLostBytes > 0;
    }

    private void settle(Sent packet) {
        bytes -= packet.bytes;
        packet.bytes = 0;
    }
}
