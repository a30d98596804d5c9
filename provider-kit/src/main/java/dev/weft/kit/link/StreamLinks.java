package dev.weft.kit.link;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Makes links from socket channels, TCP or Unix. They share their buffers, so an idle link holds none. */
public final class StreamLinks {
    static final int BUFFER_BYTES = 128 * 1024;

    /** Beyond this many links with unsent bytes, the others write at once rather than hold a buffer each. */
    private static final int MAX_GATHERING_LINKS = 16;

    private final Reactor reactor;
    private final ArrayDeque<ByteBuffer> spare = new ArrayDeque<>();
    private @Nullable ByteBuffer input;
    private int lent;

    /** For the links of one domain. */
    public StreamLinks(Reactor reactor) {
        this.reactor = reactor;
    }

    /** Takes over a channel that is connected, or is connecting without blocking. */
    public Link adapt(SocketChannel channel) throws IOException {
        return new StreamLink(channel, reactor, this);
    }

    /** The buffer that every link reads into, valid until its poll returns. */
    ByteBuffer input() {
        if (input == null) {
            input = allocate();
        }
        return input.clear();
    }

    ByteBuffer borrow() {
        ByteBuffer buffer = spare.isEmpty() ? allocate() : spare.pop();
        lent++;
        return buffer.clear();
    }

    void giveBack(ByteBuffer buffer) {
        lent--;
        if (spare.size() <= MAX_GATHERING_LINKS) {
            spare.push(buffer);
        }
    }

    boolean isScarce() {
        return lent > MAX_GATHERING_LINKS;
    }

    private static ByteBuffer allocate() {
        return ByteBuffer.allocateDirect(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }
}
