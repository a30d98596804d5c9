package dev.weft.kit.engine;

import dev.weft.kit.link.Link;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.memory.SharedBlock;
import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.Frame;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Lets an operation be done during its call and without a record, when nothing on its open connection stands before it. */
final class ShortCut {
    private final Session session;
    private final Requests requests;
    private final Credit credit;
    private final FrameWriter writer;
    private final Link link;
    private final Codec codec;
    private final @Nullable DirectAccess direct;
    private final int maxPayloadBytes;
    private final int refusedFlags;

    private boolean knownClear;

    /** On a link that needs no flush, the session has to hear only of the first message. */
    private boolean reportsSends = true;

    ShortCut(Session session, Link link, FrameWriter writer, @Nullable DirectAccess direct) {
        this.session = session;
        this.link = link;
        this.writer = writer;
        this.direct = direct;
        requests = session.outbound.requests;
        credit = requests.credit;
        codec = writer.codec;
        maxPayloadBytes = writer.pieceBytes;
        refusedFlags = codec.traits().tags() ? 0 : Frame.TAGGED;
    }

    /** Call before an operation is queued or a frame is begun. Nothing else can put something in the way. */
    void mayBeBlocked() {
        knownClear = false;
    }

    private boolean isClear() {
        return knownClear || checkClear();
    }

    private boolean checkClear() {
        knownClear = writer.payloadLeft() == 0 && requests.isEmpty();
        return knownClear;
    }

    /** Sends a plain message whole, or not at all. */
    boolean send(int flags, long tag, long data, ByteBuffer buffer, int offset, int length) {
        Link to = link;
        int at = claim(to, flags, length);
        if (at == Link.FULL) {
            return false;
        }
        ByteBuffer out = to.sendBuffer();
        int headerBytes = encode(flags, tag, data, length, out, at);
        Cursor.copyOut(buffer, offset, out, at + headerBytes, length);
        commit(to, headerBytes, length);
        return true;
    }

    /** The same for buffers that have this many bytes remaining. */
    boolean send(int flags, long tag, long data, ByteBuffer[] buffers, int length) {
        int at = claim(link, flags, length);
        if (at == Link.FULL) {
            return false;
        }
        ByteBuffer out = link.sendBuffer();
        int headerBytes = encode(flags, tag, data, length, out, at);
        int copied = 0;
        for (ByteBuffer buffer : buffers) {
            // Within the claim, even if another thread has just raised a limit.
            int bytes = Math.min(buffer.remaining(), length - copied);
            Cursor.copy(buffer, buffer.position(), out, at + headerBytes + copied, bytes);
            copied += bytes;
        }
        commit(link, headerBytes, length);
        return true;
    }

    private int claim(Link to, int flags, int length) {
        return isClear() && credit.covers(length) && length <= maxPayloadBytes && (flags & refusedFlags) == 0
                ? to.claim(Frame.MAX_HEADER_BYTES + length)
                : Link.FULL;
    }

    private int encode(int flags, long tag, long data, int length, ByteBuffer out, int at) {
        try {
            return codec.encodeMessage(flags, tag, data, length, out, at);
        } catch (ProtocolException e) {
            throw new AssertionError("every wire carries a plain message", e);
        }
    }

    private void commit(Link to, int headerBytes, int length) {
        to.commit(headerBytes + length);
        credit.spendHeader();
        credit.spendBytes(length);
        if (reportsSends) {
            reportsSends = to.gathers();
            session.sentByShortCut(Frame.MAX_HEADER_BYTES + length);
        }
    }

    /** The peer's region with this key, if it is mapped and an access now would keep its order. */
    @Nullable
    SharedBlock mappedRegion(long key) {
        return direct != null && isClear() && requests.allowsDirect() ? direct.find(key) : null;
    }
}
