package dev.weft.udp.protocol;

import dev.weft.kit.link.Link;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The receiving half of a connection: it puts the stream in order, and says what has arrived. */
final class Incoming {
    /** How long an acknowledgement waits for data to travel with. */
    static final long ACK_DELAY_NS = 1_000_000;

    /** Else one byte at the far end of the window would take the whole window's memory. The rest counts as lost. */
    private static final int STRANGER_BYTES = 4096;

    private final int windowBytes;
    private final StreamBuffer stream;
    private final RangeSet early = new RangeSet();
    private int keptBytes;
    private long received;
    private long announcedLimit;
    private long largest;
    private long largestArrivedNs;
    private char probeEcho;
    private long ackNs = Limits.NEVER;

    Incoming(long first, int windowBytes) {
        this.windowBytes = windowBytes;
        keptBytes = windowBytes;
        stream = new StreamBuffer(first);
        received = first;
        announcedLimit = first + Limits.MIN_WINDOW_BYTES;
        largest = first - 1;
        probeEcho = (char) largest;
    }

    void setStranger(boolean stranger) {
        keptBytes = stranger ? STRANGER_BYTES : windowBytes;
    }

    private long limit() {
        return stream.start() + windowBytes;
    }

    /** Whether the packet is recent, and keeps within the window. */
    boolean admits(Packet packet) {
        return packet.expand(Packet.NUMBER, largest) >= largest - Packet.MAX_LAG_PACKETS
                && packet.expand(Packet.OFFSET, received) + packet.payloadBytes() <= limit();
    }

    /** Takes a packet that has a number of its own. */
    void receive(Packet packet, long nowNs) {
        long number = packet.expand(Packet.NUMBER, largest);
        boolean urgent = packet.has(Packet.ACK_NOW) || number != largest + 1 || !early.isEmpty();
        if (number > largest) {
            largest = number;
            largestArrivedNs = nowNs;
        }
        if (packet.payloadBytes() > 0) {
            store(packet);
        } else if (packet.bodyBytes() > 0) {
            probeEcho = (char) number;
        }
        ackNs = Math.min(ackNs, urgent || !early.isEmpty() ? nowNs : nowNs + ACK_DELAY_NS);
    }

    private void store(Packet packet) {
        long offset = packet.expand(Packet.OFFSET, received);
        long start = Math.max(offset, received);
        long end = Math.min(offset + packet.payloadBytes(), stream.start() + keptBytes);
        // With no more gaps than one acknowledgement can list, the sender always learns of them all.
        if (end <= start || (start > received && early.count() == Packet.MAX_RANGES && !early.touches(start, end))) {
            return;
        }
        stream.reserve(end);
        packet.copyPayload((int) (start - offset), (int) (end - start), stream.bytes(), stream.indexOf(start));
        stream.extendTo(end);
        if (start == received && early.isEmpty()) {
            received = end;
            return;
        }
        early.add(start, end);
        if (early.start(0) == received) {
            received = early.end(0);
            early.removeBelow(received);
        }
    }

    /** The offset up to which the stream is whole. */
    long received() {
        return received;
    }

    int readableBytes() {
        return (int) (received - stream.start());
    }

    int read(Link.Reader reader) throws IOException {
        long start = stream.start(); // The reader may close the connection, which moves it.
        int taken = reader.read(stream.bytes(), stream.indexOf(start), readableBytes());
        stream.releaseBelow(start + taken);
        if (limit() - announcedLimit >= windowBytes / 2) {
            acknowledgeNow();
        }
        return taken;
    }

    void acknowledgeNow() {
        ackNs = 0;
    }

    /** When an acknowledgement must leave, if no data has taken it along by then. */
    long ackNs() {
        return ackNs;
    }

    /** Fills in the fields of an outgoing header that acknowledge, and returns the flags that go with them. */
    int describe(ByteBuffer out, int at, long nowNs) {
        announcedLimit = limit();
        out.putInt(at + Packet.RECEIVED, (int) received)
                .putInt(at + Packet.LIMIT, (int) announcedLimit)
                .putInt(at + Packet.LARGEST, (int) largest)
                .putChar(at + Packet.ACK_DELAY, (char)
                        Math.min((nowNs - largestArrivedNs) / 1000, Packet.MAX_ACK_DELAY_US))
                .putChar(at + Packet.PROBE_ECHO, probeEcho);
        if (!early.isEmpty()) {
            return Packet.UNLISTED;
        }
        ackNs = Limits.NEVER;
        return 0;
    }

    /** Writes the body of an ACK packet, and returns the packet's size. */
    int listRanges(ByteBuffer out) {
        int at = Packet.HEADER_BYTES;
        for (int i = 0; i < early.count(); i++, at += Packet.RANGE_BYTES) {
            out.putInt(at, (int) early.start(i)).putInt(at + Integer.BYTES, (int) early.end(i));
        }
        ackNs = Limits.NEVER;
        return at;
    }

    void free() {
        stream.releaseBelow(received);
        stream.free();
    }

    void trim() {
        stream.trim();
    }
}
