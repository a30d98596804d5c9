package dev.weft.kit.wire;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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

    /** The short cut past {@link #decode} for messages that need no confirmation, or null if the wire has none. */
    default @Nullable PlainMessages plainMessages() {
        return null;
    }

    /** Reads the header of a plain message in place. It has no state, and all is asked of the header's first word. */
    interface PlainMessages {
        /** The size of header and payload, or {@link Integer#MAX_VALUE} if they are not those of a plain, eager message. */
        int frameBytes(long firstWord);

        /** The size of the header. */
        int headerBytes(long firstWord);

        /** The payload's length. */
        int length(long firstWord);

        /** The frame's flags. */
        int flags(long firstWord);

        /** The tag of the header at this offset, or 0. */
        long tag(long firstWord, ByteBuffer in, int offset);

        /** The remote data of the header at this offset, or 0. */
        long data(long firstWord, ByteBuffer in, int offset);
    }

    /**
     * Reads a header, and returns its size; 0 if more bytes are needed.
     *
     * @throws ProtocolException if the bytes are no legal header
     */
    int decode(ByteBuffer in, int offset, int available, Frame frame) throws ProtocolException;
}
