package dev.weft.kit.setup;

import dev.weft.kit.link.Link;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Set-up messages over a link. It never reads past the end of a message, since frames may follow at once. */
final class SetupChannel {
    private final Link link;
    private ByteBuffer partial = ByteBuffer.allocate(SetupMessage.HEADER_BYTES);
    private boolean connected;
    private boolean surplus;

    SetupChannel(Link link, Runnable onReady) {
        this.link = link;
        link.onReady(onReady);
    }

    Link link() {
        return link;
    }

    boolean isConnected() throws IOException {
        connected = connected || link.finishConnect();
        return connected;
    }

    /** One write for each message, which libfabric needs. Set-up is too short to fill a link that works. */
    void send(SetupMessage message) throws IOException {
        int length = message.bytes().limit();
        int offset = link.claim(length);
        if (offset == Link.FULL) {
            throw new EOFException("the connection was closed");
        }
        link.sendBuffer().put(offset, message.bytes(), 0, length);
        link.commit(length);
        link.flush();
    }

    /** The next message; null if it has not all come, and then the link's callback tells of more. */
    @Nullable
    SetupMessage receive() throws IOException {
        link.flush();
        while (partial.hasRemaining()) {
            if (link.poll(this::take) == 0 && link.arm(true)) {
                return null;
            }
        }
        SetupMessage message = new SetupMessage(partial.flip());
        partial = ByteBuffer.allocate(SetupMessage.HEADER_BYTES);
        return message;
    }

    /** Refuses a peer that has gone on past the latest message, whose bytes the link would have to keep. */
    void expectSilence() throws ProtocolException {
        if (surplus || partial.position() > 0) {
            throw new ProtocolException("the dialler did not wait for the answer to its request");
        }
    }

    private int take(ByteBuffer buffer, int offset, int length) throws ProtocolException {
        int taken = 0;
        while (taken < length && partial.hasRemaining()) {
            int step = Math.min(length - taken, partial.remaining());
            partial.put(buffer.slice(offset + taken, step));
            taken += step;
            if (!partial.hasRemaining() && partial.capacity() == SetupMessage.HEADER_BYTES) {
                partial = ByteBuffer.allocate(SetupMessage.totalBytes(partial)).put(partial.flip());
            }
        }
        surplus = taken < length;
        return taken;
    }
}
