package dev.weft.kit.tls;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;

/**
 * An {@link SSLEngine} and its buffers. Each holds its bytes from 0 to its position, and starts empty, so that a
 * connection that says little costs little. They are on the heap, where the JDK's ciphers are quickest.
 */
final class Records {
    /** A peer that asks for answers and reads none gets this far. */
    private static final int MAX_UNSENT_BYTES = 256 * 1024;

    /** Room for the start of a frame's header, left over from the record before. */
    private static final int LEFTOVER_BYTES = 1024;

    /** Far more than set-up needs. The JDK ignores some alerts, so a stranger could otherwise keep it busy for ever. */
    private static final int MAX_SETUP_RECORDS = 256;

    final SSLEngine engine;
    ByteBuffer sealed = empty();
    ByteBuffer opened = empty();
    private ByteBuffer arrived = empty();
    private boolean peerClosed;
    private long recordsAllowed = MAX_SETUP_RECORDS;

    Records(SSLEngine engine) {
        this.engine = engine;
    }

    void admit() {
        recordsAllowed = Long.MAX_VALUE;
    }

    static ByteBuffer empty() {
        return ByteBuffer.allocate(0);
    }

    /** The buffer, or a larger copy if it has less room than this. */
    static ByteBuffer withRoom(ByteBuffer buffer, int bytes) {
        return buffer.remaining() >= bytes
                ? buffer
                : ByteBuffer.allocate(buffer.position() + bytes)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .put(buffer.flip());
    }

    /** Takes what fits of the peer's bytes, and returns how many. */
    int receive(ByteBuffer buffer, int offset, int length) {
        int recordBytes = engine.getSession().getPacketBufferSize();
        int bytes = Math.max(0, Math.min(length, recordBytes - arrived.position()));
        if (arrived.remaining() < bytes) {
            arrived = withRoom(arrived, Math.min(bytes + arrived.capacity(), recordBytes - arrived.position()));
        }
        arrived.put(arrived.position(), buffer, offset, bytes).position(arrived.position() + bytes);
        return bytes;
    }

    /** Decrypts the next record, if all of it is here and there is room. Returns whether it did. */
    boolean open() throws IOException {
        if (arrived.position() == 0 || opened.position() > LEFTOVER_BYTES) {
            return false;
        }
        if (peerClosed) {
            throw new EOFException("the peer ended TLS");
        }
        SSLEngineResult result = engine.unwrap(arrived.flip(), opened);
        arrived.compact();
        if (result.bytesConsumed() > 0 && --recordsAllowed < 0) {
            throw new SSLException("set-up has taken more than " + MAX_SETUP_RECORDS + " records");
        }
        if (result.getStatus() == SSLEngineResult.Status.BUFFER_OVERFLOW) {
            int fullRoom = engine.getSession().getApplicationBufferSize();
            if (opened.remaining() >= fullRoom) {
                throw new SSLException("a record is too long");
            }
            opened = withRoom(opened, fullRoom + LEFTOVER_BYTES);
            return true;
        }
        peerClosed = result.getStatus() == SSLEngineResult.Status.CLOSED;
        return converse() || result.bytesConsumed() > 0;
    }

    /** Does what TLS itself has to do: the handshake, new keys, an alert. Returns whether there was anything. */
    boolean converse() throws SSLException {
        for (boolean any = false; ; any = true) {
            HandshakeStatus status = engine.getHandshakeStatus();
            if (status == HandshakeStatus.NEED_TASK) {
                engine.getDelegatedTask().run();
            } else if (status != HandshakeStatus.NEED_WRAP || !wrap(empty())) {
                return any;
            }
        }
    }

    /** Encrypts all that remains of the buffer. */
    void seal(ByteBuffer plain) throws SSLException {
        while (plain.hasRemaining()) {
            if (!wrap(plain) && !converse()) {
                throw new SSLException("TLS has ended");
            }
        }
    }

    private boolean wrap(ByteBuffer plain) throws SSLException {
        if (sealed.position() > MAX_UNSENT_BYTES) {
            throw new SSLException("the peer does not read the answers that it asks for");
        }
        sealed = withRoom(sealed, engine.getSession().getPacketBufferSize());
        return engine.wrap(plain, sealed).bytesProduced() > 0;
    }
}
