package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.FabricException;
import dev.weft.Operation;
import dev.weft.Status;
import dev.weft.kit.link.RawConnection;
import dev.weft.kit.match.Chain;
import dev.weft.kit.wire.Frame;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A raw connection's receives. The fabric never gives a buffer back unfilled, so a cancelled receive leaves its place,
 * and later receives move up. That is why one can be cancelled only if the messages from there on are copied.
 */
final class RawReceives implements Op.Holder {
    /** A message that filled the place of a cancelled receive, and found no other. A write has no bytes. */
    private record Early(@Nullable ByteBuffer bytes, int length, boolean hasData, long data) {}

    private final RawSession session;
    private final Operations operations;
    private final RawView view = new RawView();
    private final Chain<Op> posted = new Chain<>();
    private final ArrayDeque<Early> early = new ArrayDeque<>(0);
    private @Nullable RawConnection connection;
    private int vacantPlaces;

    long messages;
    long bytes;

    RawReceives(RawSession session, Operations operations) {
        this.session = session;
        this.operations = operations;
    }

    /** Ends the receive if a message waits for one. */
    boolean takeEarly(Op receive) {
        Early message = early.poll();
        if (message == null) {
            return false;
        }
        if (message.bytes() == null) {
            finishAsWrite(receive, message.length(), message.data());
        } else {
            finish(receive, message.bytes(), 0, message.length(), message.hasData(), message.data());
        }
        return true;
    }

    void add(Op receive) {
        receive.hold(this);
        posted.add(receive);
        if (vacantPlaces > 0) {
            vacantPlaces--;
        } else if (connection != null) {
            place(receive, connection);
        }
    }

    /** Gives all receives to a new connection, or with null, takes them back from one that never came up. */
    void moveTo(@Nullable RawConnection next) {
        connection = next;
        vacantPlaces = 0;
        for (Op op = posted.first(), after; op != null; op = after) {
            after = Chain.after(op);
            op.detail().started = false;
            if (next != null) {
                place(op, next);
            }
        }
    }

    private void place(Op receive, RawConnection to) {
        try {
            receive.detail().started = to.expect(view.of(receive));
        } catch (IOException e) {
            Chain.remove(receive);
            operations.finish(receive, Status.UNSUPPORTED, new FabricException(Reasons.of(e), e));
        }
    }

    @Nullable
    Op takeOldest() {
        Op receive = posted.first();
        if (receive != null) {
            Chain.remove(receive);
        } else {
            vacantPlaces--;
        }
        return receive;
    }

    void received(@Nullable ByteBuffer message, int offset, int length, boolean hasData, long data) {
        messages++;
        bytes += length;
        Op receive = takeOldest();
        if (receive != null) {
            finish(receive, message, offset, length, hasData, data);
        } else {
            ByteBuffer copy = ByteBuffer.allocate(length).put(0, requireNonNull(message), offset, length);
            early.add(new Early(copy, length, hasData, data));
        }
    }

    private void finish(Op receive, @Nullable ByteBuffer message, int offset, int length, boolean hasData, long data) {
        receive.match(session.peer, hasData ? Frame.DATA : 0, 0, data, length);
        operations.finish(receive, message == null ? receive.receivedStatus() : receive.fill(message, offset));
    }

    void written(int length, long data) {
        Op receive = takeOldest();
        if (receive != null) {
            finishAsWrite(receive, length, data);
        } else {
            early.add(new Early(null, length, true, data));
        }
    }

    private void finishAsWrite(Op receive, int length, long data) {
        // A record with a place in the line of receives would keep the operation for its next use.
        session.peer.core.inbox.account.release();
        Op write = operations.acquire(session.peer.core.inbox.account, Operation.REMOTE_WRITE, receive.context);
        write.length = length;
        write.match(session.peer, Frame.DATA, 0, data, length);
        receive.letGo();
        operations.recycle(receive);
        operations.finish(write, Status.OK);
    }

    @Override
    public boolean canCancel(Op receive) {
        for (Op op = receive; op != null; op = Chain.after(op)) {
            if (op.detail().started) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void abort(Op receive, Status status, @Nullable FabricException cause) {
        if (canCancel(receive)) {
            Chain.remove(receive);
            vacantPlaces += connection == null ? 0 : 1;
            operations.finish(receive, status, cause);
        } else {
            session.breakFor(receive, status, cause);
        }
    }

    void end(Ending why) {
        connection = null;
        for (Op receive; (receive = posted.first()) != null; ) {
            Chain.remove(receive);
            operations.finish(receive, why.status(), why.cause());
        }
    }
}
