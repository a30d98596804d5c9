package dev.weft.kit.setup;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * A listener's no.
 *
 * @param kind what the dialler should make of it
 * @param reason the cause, in words
 * @param data the application's connection data, read-only
 */
public record Refusal(Kind kind, String reason, ByteBuffer data) {
    /** The kinds of no. */
    public enum Kind {
        /** Dial again: the listener is dialling too, or is closing. */
        NOT_NOW,
        /** The two can never talk. */
        INCOMPATIBLE,
        /** The application rejected a MSG request. */
        REJECTED
    }

    /** A refusal without connection data. */
    public static Refusal of(Kind kind, String reason) {
        return new Refusal(kind, reason, Introduction.NO_DATA);
    }

    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF(kind.name());
        out.writeUTF(reason);
        out.write(Introduction.bytesOf(data));
        return bytes.toByteArray();
    }

    static Refusal decode(byte[] bytes) throws ProtocolException {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            return new Refusal(Kind.valueOf(in.readUTF()), in.readUTF(), Introduction.checkedData(in.readAllBytes()));
        } catch (IOException | IllegalArgumentException e) {
            throw new ProtocolException("the peer's refusal is malformed: " + e);
        }
    }
}
