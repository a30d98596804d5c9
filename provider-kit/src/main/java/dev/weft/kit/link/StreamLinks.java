package dev.weft.kit.link;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Makes links from socket channels, TCP or Unix. They share their buffers, so an idle link holds none, and their direct
 * memory is bounded however many there are.
 */
public final class StreamLinks {
    static final int BUFFER_BYTES = 128 * 1024;

    /** Beyond this many links with unsent bytes, the others write at once rather than hold a buffer each. */
    private static final int MAX_GATHERING_LINKS = 16;

    final TcpTable tcpTable = new TcpTable();
    private final Reactor reactor;
    private final ArrayDeque<ByteBuffer> spare = new ArrayDeque<>();
    private @Nullable ByteBuffer input;
    private @Nullable ByteBuffer common;
    private int buffersToMake = MAX_GATHERING_LINKS;

    /** For the links of one domain. */
    public StreamLinks(Reactor reactor) {
        this.reactor = reactor;
    }

    /** Takes over a channel that is connected, or is connecting without blocking. */
    public Link adapt(SocketChannel channel) throws IOException {
        if (input == null) {
            try {
                ByteBuffer both = ByteBuffer.allocateDirect(2 * BUFFER_BYTES);
                input = both.slice(0, BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
                common = both.slice(BUFFER_BYTES, BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
            } catch (OutOfMemoryError e) {
                throw new IOException("out of direct memory: " + e.getMessage(), e);
            }
        }
        return new StreamLink(channel, reactor, this);
    }

    /** The buffer that every link reads into, valid until its poll returns. */
    ByteBuffer input() {
        return requireNonNull(input).clear();
    }

    /** A buffer to gather in, or else the {@link #common} one. */
    ByteBuffer borrow() {
        if (spare.isEmpty() && buffersToMake > 0) {
            try {
                spare.push(ByteBuffer.allocateDirect(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN));
                buffersToMake--;
            } catch (OutOfMemoryError e) {
                buffersToMake = 0; // Each try would cost a collection and half a second.
            }
        }
        return spare.isEmpty() ? common() : spare.pop();
    }

    ByteBuffer common() {
        return requireNonNull(common).clear();
    }

    /** Whether other links use this buffer too, so that nothing may stay in it. */
    @SuppressWarnings("ReferenceEquality") // buffers with equal content are not the same buffer
    boolean isCommon(@Nullable ByteBuffer buffer) {
        return buffer == common;
    }

    void giveBack(ByteBuffer buffer) {
        buffer.clear();
        if (buffer.isDirect() && !isCommon(buffer)) {
            spare.push(buffer);
        }
    }
}
