package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.kit.link.Link;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.Frame;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Puts frames on a link. A payload that does not fit goes in pieces, and no other frame may start until it is done. */
final class FrameWriter {
    /** Small enough that a reader in shared memory copies one piece out while the next is copied in. */
    private static final int MAX_PIECE_BYTES = 32 * 1024;

    final Codec codec;
    final int pieceBytes;
    private final Link link;
    private final Link.@Nullable BulkPath bulkPath;

    private final Cursor detached = new Cursor();
    private Cursor payload = detached;
    private int payloadLeft;
    private boolean inBulk;
    private long bytesWritten;

    FrameWriter(Link link, Codec codec) {
        this.link = link;
        this.codec = codec;
        bulkPath = link.bulkPath();
        pieceBytes = Math.min(link.maxFrameBytes() - Frame.MAX_HEADER_BYTES, MAX_PIECE_BYTES);
    }

    long bytesWritten() {
        return bytesWritten;
    }

    /** The payload bytes that the current frame still needs. */
    int payloadLeft() {
        return payloadLeft;
    }

    /** Writes the header and what fits of the payload. Returns false, with nothing written, if the link is full. */
    boolean begin(Frame frame, Cursor source) throws ProtocolException {
        inBulk = bulkPath != null && frame.payloadBytes > Codec.EAGER_BYTES;
        int inlineBytes = inBulk ? 0 : Math.min(frame.payloadBytes, pieceBytes);
        int at = link.claim(Frame.MAX_HEADER_BYTES + inlineBytes);
        if (at == Link.FULL) {
            return false;
        }
        int headerBytes = codec.encode(frame, link.sendBuffer(), at);
        payload = source;
        payloadLeft = frame.payloadBytes;
        if (headerBytes > 0) {
            commit(at, headerBytes, inlineBytes);
        }
        return true;
    }

    /** Goes on with the current frame, and returns whether it is done. */
    boolean resume() {
        while (payloadLeft > 0) {
            int contiguous = Math.min(payloadLeft, payload.pieceBytes());
            if (inBulk && contiguous > pieceBytes && payload.buffer().isDirect()) {
                int sent = requireNonNull(bulkPath).send(payload.unlimitedBuffer(), payload.offset(), contiguous);
                payload.advance(sent);
                payloadLeft -= sent;
                bytesWritten += sent;
                if (sent < contiguous) {
                    return false;
                }
            } else {
                int bytes = Math.min(payloadLeft, pieceBytes);
                int at = link.claim(bytes);
                if (at == Link.FULL) {
                    return false;
                }
                commit(at, 0, bytes);
            }
        }
        return true;
    }

    private void commit(int at, int headerBytes, int bytes) {
        payload.drain(link.sendBuffer(), at + headerBytes, bytes);
        link.commit(headerBytes + bytes);
        payloadLeft -= bytes;
        bytesWritten += headerBytes + bytes;
    }

    /** Copies the rest of the current frame's payload, so that its source is never touched again. */
    void detach() {
        ByteBuffer rest = ByteBuffer.allocate(payloadLeft);
        payload.drain(rest, 0, payloadLeft);
        detached.set(rest, 0, payloadLeft);
        payload = detached;
    }
}
