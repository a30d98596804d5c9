package dev.weft.kit.engine;

import dev.weft.kit.wire.Frame;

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
            case OFFER, PULL -> frame.length = op.length;
            case BODY, RESULT -> {
                frame.flags &= Frame.CONFIRM;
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
