package dev.weft.kit.wire;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Set;

/** Turns frame headers into bytes and back, for one link. A payload follows its header as it is. */
public interface Codec {
    /** The largest message that goes with its header unasked. It bounds what a receiver must stage. */
    int EAGER_BYTES = 64 * 1024;

    /** A header credit covers a payload of this size. It is the inject limit, so an inject never waits for a receive. */
    int SMALL_BYTES = 256;

    /**
     * What a wire can do.
     *
     * @param credits whether receivers lend credit; if not, a sender never waits for any
     * @param goodbye whether an orderly end has a frame; if not, it is the end of the stream
     * @param chunkBytes the largest payload of one chunk
     * @param kinds the requests that it carries
     * @param tags whether it carries tagged messages
     */
    record Traits(boolean credits, boolean goodbye, int chunkBytes, Set<Frame.Kind> kinds, boolean tags) {}

    /** What this wire can do. */
    Traits traits();

    /** Whether a message that is too large to be eager can go as an offer now. If not, it goes with its header. */
    boolean canOffer(int flags);

    /**
     * Writes the header, and returns its size; 0 for a frame that this wire has no need of.
     *
     * @throws ProtocolException if the wire has no way to say it other than to end the connection
     */
    int encode(Frame frame, ByteBuffer out, int offset) throws ProtocolException;

    /** As {@link #encode}, for a message that needs no confirmation: the frame that must be quickest. */
    int encodeMessage(int flags, long tag, long data, int length, ByteBuffer out, int offset) throws ProtocolException;

    /** Takes plain messages straight from the bytes. */
    @FunctionalInterface
    interface MessageTaker {
        /** Returns false if the message must go the long way, as a frame. */
        boolean take(int flags, long tag, long data, ByteBuffer in, int offset, int length);
    }

    /** A short cut: if the bytes start with a whole plain message and the taker takes it, returns its size; else 0. */
    default int passMessage(ByteBuffer in, int offset, int available, MessageTaker taker) {
        return 0;
    }

    /**
     * Reads a header, and returns its size; 0 if more bytes are needed.
     *
     * @throws ProtocolException if the bytes are no legal header
     */
    int decode(ByteBuffer in, int offset, int available, Frame frame) throws ProtocolException;
}
