package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Status;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Frame;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/** Ends one connection's own operations as the peer answers them. */
final class Answers {
    private final Session session;
    private final @Nullable Bypass bypass;
    private final Cursor nowhere;

    Answers(Session session, @Nullable Bypass bypass, Cursor nowhere) {
        this.session = session;
        this.bypass = bypass;
        this.nowhere = nowhere;
    }

    private static boolean expectsResult(Op op) {
        Frame.Kind kind = op.detail().kind;
        return kind == Frame.Kind.READ || kind == Frame.Kind.MAP || (op.flags & Frame.FETCH) != 0;
    }

    private @Nullable Op find(Frame frame) throws ProtocolException {
        Op op = session.outbound.answered(frame.id);
        if (op != null && expectsResult(op) != (frame.kind == Frame.Kind.RESULT)) {
            throw new ProtocolException("the peer answered a " + op.detail().kind + " with a " + frame.kind);
        }
        return op;
    }

    void replied(Frame frame) throws ProtocolException {
        Op op = find(frame);
        if (op != null) {
            finish(op, frame.status);
        }
    }

    Cursor startResult(Frame frame) throws ProtocolException {
        Op op = find(frame);
        if (op != null && frame.payloadBytes > op.cursor().remaining()) {
            throw new ProtocolException("the peer answered with more bytes than were asked for");
        }
        return op == null ? nowhere : op.cursor();
    }

    void finishResult(Frame frame) throws ProtocolException {
        Op op = frame.has(Frame.LAST) ? find(frame) : null;
        if (op == null) {
            return;
        }
        Status status = frame.status;
        if (status == Status.OK) {
            if (op.detail().kind == Frame.Kind.MAP) {
                requireNonNull(bypass).answered(op);
            } else if (op.cursor().remaining() > 0) {
                throw new ProtocolException("the peer answered with fewer bytes than were asked for");
            } else if (op.detail().kind == Frame.Kind.ATOMIC) {
                status = AtomicValues.handOverResults(op);
            }
        }
        finish(op, status);
    }

    private void finish(Op op, Status status) {
        session.outbound.finish(op, status, null);
        if (!session.outbound.requests.isEmpty()) {
            session.wantOutput();
        }
    }
}
