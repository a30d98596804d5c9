package dev.weft.kit.engine;

import dev.weft.kit.link.Rdma;
import dev.weft.kit.wire.Frame;
import dev.weft.kit.wire.Ranges;
import org.jspecify.annotations.Nullable;

/** The next frame of an operation. */
final class Framing {
    private Framing() {}

    /** Describes it without changing the operation, since the link may turn out to be full. */
    static void describe(Op op, long id, int chunkBytes, Frame frame) {
        Op.Detail detail = op.detail();
        int left = op.cursor().remaining();
        frame.reset(detail.kind, op.flags, id);
        frame.tag = op.tag;
        frame.data = op.data;
        frame.status = op.status;
        switch (detail.kind) {
            case MESSAGE -> frame.payloadBytes = left;
            case OFFER -> {
                frame.length = op.length;
                addOpening(op, frame.ranges);
            }
            case PULL -> {
                frame.length = op.length;
                frame.ranges.set(detail.ranges);
            }
            case BODY, RESULT -> {
                frame.flags &= Frame.CONFIRM;
                frame.position = detail.placedBytes;
                chunk(frame, left, chunkBytes);
            }
            case WRITE -> {
                frame.ranges.set(detail.ranges);
                frame.length = op.length;
                frame.position = (int) detail.ranges.totalBytes() - left;
                chunk(frame, left, chunkBytes);
            }
            case ATOMIC -> {
                frame.ranges.set(detail.ranges);
                frame.atomicOp = detail.atomicOp;
                frame.dataType = detail.dataType;
                frame.payloadBytes = left;
            }
            case READ, MAP -> frame.ranges.set(detail.ranges);
            default -> {}
        }
    }

    /** Names the message's buffer, if it is open to RDMA. */
    static void addOpening(Op message, Ranges ranges) {
        Rdma.Opening opening = message.detail().opening;
        if (opening != null) {
            ranges.add(opening.place().key(), opening.place().address(), message.length);
        }
    }

    /** The buffer that the peer has opened to RDMA with an offer or a pull, if any. */
    static Rdma.@Nullable Place placeOf(Frame frame) {
        return frame.ranges.count() == 0 ? null : new Rdma.Place(frame.ranges.key(0), frame.ranges.offset(0));
    }

    private static void chunk(Frame frame, int left, int chunkBytes) {
        frame.payloadBytes = Math.min(left, chunkBytes);
        frame.flags |= left <= chunkBytes ? Frame.LAST : 0;
    }

    /** Whether one of the connection's own operations goes on after the frame that was just written. */
    static boolean awaitsAnswer(Op op) {
        Frame.Kind kind = op.detail().kind;
        boolean endsWhenWritten = kind == Frame.Kind.MESSAGE || kind == Frame.Kind.BODY || kind == Frame.Kind.WRITE;
        return !endsWhenWritten || (op.flags & Frame.CONFIRM) != 0;
    }
}
