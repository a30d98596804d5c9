package dev.weft.udp.protocol;

import java.nio.ByteBuffer;

/**
 * The layout of a packet, and a reused view of one that has arrived; {@code docs/udp.md} describes the fields. Packet
 * numbers and stream offsets travel as their low 32 bits.
 */
final class Packet {
    static final byte MAGIC = (byte) 0xd7;
    static final byte VERSION = 1;

    static final byte HELLO = 1;
    static final byte COOKIE = 2;
    static final byte CONNECT = 3;
    static final byte RESET = 4;
    static final byte DATA = 5;
    static final byte ACK = 6;
    static final byte PING = 7;
    static final byte CLOSE = 8;

    /** Asks for an acknowledgement without delay. */
    static final int ACK_NOW = 1;

    /** The sender of the packet holds bytes beyond {@link #RECEIVED} that the packet does not list. */
    static final int UNLISTED = 2;

    static final int TYPE = 2;
    static final int FLAGS = 3;
    static final int NUMBER = 4;
    static final int ID = 8;

    static final int TOKEN = 16;
    static final int SETUP_BYTES = 24;

    static final int OFFSET = 16;
    static final int RECEIVED = 20;
    static final int LIMIT = 24;
    static final int LARGEST = 28;
    static final int ACK_DELAY = 32;
    static final int PROBE_ECHO = 34;
    static final int HEADER_BYTES = 36;

    static final int RANGE_BYTES = 8;

    /** As many as fit in the smallest datagram. */
    static final int MAX_RANGES = (PathMtu.MIN_BYTES - HEADER_BYTES) / RANGE_BYTES;

    /** An acknowledgement was held for this many microseconds or more. */
    static final int MAX_ACK_DELAY_US = 0xffff;

    /** Packets that lag by more are stale. Since this many hold at most 1 GiB, no offset can be mistaken. */
    static final int MAX_LAG_PACKETS = 1 << 14;

    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private int start;
    private int length;

    /** Looks at a datagram, and returns whether it has the form of a packet. */
    boolean wrap(ByteBuffer datagram, int offset, int datagramBytes) {
        buffer = datagram;
        start = offset;
        length = datagramBytes;
        if (length < SETUP_BYTES || buffer.get(start) != MAGIC || buffer.get(start + 1) != VERSION) {
            return false;
        }
        int body = bodyBytes();
        return switch (type()) {
            case HELLO, COOKIE, CONNECT, RESET -> length == SETUP_BYTES;
            case DATA -> body > 0;
            case ACK -> body >= 0 && body % RANGE_BYTES == 0 && body / RANGE_BYTES <= MAX_RANGES;
            case PING, CLOSE -> body >= 0;
            default -> false;
        };
    }

    byte type() {
        return buffer.get(start + TYPE);
    }

    boolean has(int flag) {
        return (buffer.get(start + FLAGS) & flag) != 0;
    }

    long id() {
        return buffer.getLong(start + ID);
    }

    long token() {
        return buffer.getLong(start + TOKEN);
    }

    /** The value that is nearest to {@code near} and has the field's 32 bits. */
    long expand(int field, long near) {
        return near + (buffer.getInt(start + field) - (int) near);
    }

    char unsigned16(int field) {
        return buffer.getChar(start + field);
    }

    int bodyBytes() {
        return length - HEADER_BYTES;
    }

    /** The bytes of the stream that it carries. */
    int payloadBytes() {
        return type() == DATA || type() == CLOSE ? bodyBytes() : 0;
    }

    void copyPayload(int skipped, int bytes, ByteBuffer target, int index) {
        target.put(index, buffer, start + HEADER_BYTES + skipped, bytes);
    }

    /** Writes what every packet starts with. */
    static void begin(ByteBuffer out, int at, byte type, int flags, long number, long id) {
        out.putInt(at, (MAGIC & 0xff) | VERSION << 8 | type << 16 | flags << 24)
                .putInt(at + NUMBER, (int) number)
                .putLong(at + ID, id);
    }
}
