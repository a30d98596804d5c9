package dev.weft.udp.protocol;

/** What a packet says of the stream that its sender receives. Reused for each packet. */
final class Acknowledgement {
    /** The bytes that have arrived beyond {@link #received}. */
    private final RangeSet ranges = new RangeSet();

    /** Every byte before this offset has arrived. */
    long received;

    /** No byte may be sent at or after this offset. */
    long limit;

    /** The highest packet number that has arrived. */
    long largest;

    /** Whether bytes that it does not cover are known to be missing. */
    boolean complete;

    int delayUs;
    char probeEcho;

    /** Reads the fields, and returns whether they are recent and speak only of what was sent. */
    boolean read(Packet packet, long sentOffset, long nextNumber, long largestAcked) {
        received = packet.expand(Packet.RECEIVED, sentOffset);
        limit = packet.expand(Packet.LIMIT, received);
        largest = packet.expand(Packet.LARGEST, nextNumber);
        complete = !packet.has(Packet.UNLISTED);
        delayUs = packet.unsigned16(Packet.ACK_DELAY);
        probeEcho = packet.unsigned16(Packet.PROBE_ECHO);
        ranges.clear();
        long previousEnd = received;
        int listedBytes = packet.type() == Packet.ACK ? packet.bodyBytes() : 0;
        for (int at = Packet.HEADER_BYTES; at < Packet.HEADER_BYTES + listedBytes; at += Packet.RANGE_BYTES) {
            long start = packet.expand(at, sentOffset);
            long end = packet.expand(at + Integer.BYTES, sentOffset);
            if (start <= previousEnd || end <= start) {
                return false;
            }
            ranges.add(start, end);
            previousEnd = end;
        }
        return previousEnd <= sentOffset
                && limit >= received
                && largest < nextNumber
                && largest >= largestAcked - Packet.MAX_LAG_PACKETS;
    }

    boolean covers(long start, long end) {
        return end <= received || ranges.covers(start, end);
    }
}
