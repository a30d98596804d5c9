package dev.weft.kit.setup;

import dev.weft.kit.link.Link;
import dev.weft.kit.wire.WeftCodec;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * One message of set-up. The header is that of libfabric's {@code tcp} provider, and Weft's marks stand in bytes that
 * libfabric ignores and answers with zeros.
 */
final class SetupMessage {
    static final int HEADER_BYTES = 32;
    static final int MAX_DATA_BYTES = Link.MIN_FRAME_BYTES - HEADER_BYTES;

    static final int REQUEST = 0;
    static final int ACCEPT = 1;
    static final int REJECT = 6;
    static final int ROUTE_OFFER = 0x40;
    static final int ROUTE_TOKEN = 0x41;
    static final int ROUTE_CHOICE = 0x42;
    static final int HELLO = 0x43;
    static final int WELCOME = 0x44;
    static final int REFUSAL = 0x45;
    static final int ENCRYPTED = 0x46;
    static final int CHALLENGE = 0x47;
    static final int RESPONSE = 0x48;
    static final int CONFIRMATION = 0x49;

    /** Feature: this end could move to shared memory. */
    static final int LOCAL_ROUTE = 1;

    /** Features that an end insists on. Nothing is negotiated, so changing them on the way can only stop set-up. */
    static final int SHARED_KEY = 2;

    static final int TLS = 4;

    private static final byte HEADER_VERSION = 3;
    private static final long MAGIC = 0x574546545f4f4649L; // "WEFT_OFI"
    private static final long LITTLE_ENDIAN_ONE = 1L << 56;

    private final ByteBuffer bytes;

    SetupMessage(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    static SetupMessage ofLibfabric(int type, byte[] data) {
        return new SetupMessage(ByteBuffer.allocate(HEADER_BYTES + data.length)
                .put(0, HEADER_VERSION)
                .put(1, (byte) type)
                .putChar(2, (char) data.length)
                .putLong(24, type == REJECT ? 0 : LITTLE_ENDIAN_ONE)
                .put(HEADER_BYTES, data));
    }

    static SetupMessage ofWeft(int type, int features, byte[] data) {
        SetupMessage message = ofLibfabric(type, data);
        message.bytes.putLong(8, MAGIC).putInt(16, WeftCodec.VERSION).putInt(20, features);
        return message;
    }

    /** The whole size of the message that starts with this header. */
    static int totalBytes(ByteBuffer header) throws ProtocolException {
        if (header.get(0) != HEADER_VERSION || header.getChar(2) > MAX_DATA_BYTES) {
            throw new ProtocolException("the other end speaks neither Weft nor libfabric's tcp");
        }
        return HEADER_BYTES + header.getChar(2);
    }

    ByteBuffer bytes() {
        return bytes;
    }

    int type() {
        return bytes.get(1) & 0xff;
    }

    SetupMessage expect(int type) throws ProtocolException {
        if (type() != type) {
            throw new ProtocolException("set-up expected message " + type + ", and got " + type());
        }
        return this;
    }

    boolean isFromWeft() {
        return bytes.getLong(8) == MAGIC;
    }

    int wireVersion() {
        return bytes.getInt(16);
    }

    int features() {
        return bytes.getInt(20);
    }

    boolean isLittleEndian() {
        return bytes.getLong(24) == LITTLE_ENDIAN_ONE;
    }

    byte[] data() {
        return Introduction.bytesOf(bytes.slice(HEADER_BYTES, bytes.limit() - HEADER_BYTES));
    }
}
