package dev.weft.tests.security;

import dev.weft.EndpointType;
import dev.weft.kit.wire.WeftCodec;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

/** The bytes of set-up, written from docs/wire.md rather than by the code under test. */
public final class Script {
    public static final int HEADER_BYTES = 32;
    public static final int REQUEST = 0;
    public static final int ACCEPT = 1;
    public static final int HELLO = 0x43;
    public static final int WELCOME = 0x44;
    static final int REFUSAL = 0x45;
    static final int CHALLENGE = 0x47;
    static final int RESPONSE = 0x48;
    static final int CONFIRMATION = 0x49;
    static final int KEY = 2;
    static final int TLS = 4;

    private Script() {}

    public static byte[] libfabric(int type, byte[] data) {
        return ByteBuffer.allocate(HEADER_BYTES + data.length)
                .put(0, (byte) 3)
                .put(1, (byte) type)
                .putChar(2, (char) data.length)
                .put(24, (byte) 1)
                .put(HEADER_BYTES, data)
                .array();
    }

    public static byte[] message(int type, int features, byte[] data) {
        return ByteBuffer.wrap(libfabric(type, data))
                .put(8, "WEFT_OFI".getBytes(StandardCharsets.US_ASCII))
                .putInt(16, WeftCodec.VERSION)
                .putInt(20, features)
                .array();
    }

    public static byte[] request(int features) {
        return message(REQUEST, features, new byte[0]);
    }

    public static byte[] introduction(EndpointType type) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(type.name());
            out.writeUTF("sockets://stranger:1");
            out.writeLong(7);
            out.writeBoolean(false);
            out.writeLong(1);
            out.writeLong(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static byte[] hello(EndpointType type) {
        return message(HELLO, 0, introduction(type));
    }

    /** The header of an untagged message. */
    static byte[] frame(int payloadBytes) {
        return ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(4, payloadBytes)
                .array();
    }

    public static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }
}
