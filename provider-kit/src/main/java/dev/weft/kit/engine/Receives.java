package dev.weft.kit.engine;

import dev.weft.Operation;
import dev.weft.Peer;
import dev.weft.kit.loop.EventLoop;
import dev.weft.kit.match.UnexpectedMessages;
import dev.weft.kit.memory.Cursor;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Accepts receives of one kind, tagged or not, for a receive queue. Its fields are all that a plain post needs. */
abstract class Receives {
    /** The endpoint or shared queue on whose behalf receives are posted. */
    interface Owner {
        void checkOpen();

        /** The peer that a receive with this source takes from, or null for any. */
        @Nullable
        RemotePeer resolve(@Nullable Peer source);
    }

    final EventLoop loop;
    final Inbox inbox;
    final Owner owner;
    final Operations operations;
    final BufferChecks checks;
    private final Account account;
    private final ReceiveLine posted;
    private final UnexpectedMessages<Arrival> unexpected;
    private final int flags;

    Receives(Services services, Inbox inbox, Owner owner, int flags) {
        this.inbox = inbox;
        this.owner = owner;
        this.flags = flags;
        loop = services.loop;
        operations = services.operations;
        checks = services.buffers;
        account = inbox.account;
        posted = inbox.posted(flags);
        unexpected = inbox.unexpected(flags);
    }

    private boolean hasRoom() {
        owner.checkOpen();
        if (!account.hasRoom()) {
            account.refuse();
            return false;
        }
        return true;
    }

    final boolean post(
            @Nullable Peer source,
            ByteBuffer buffer,
            int offset,
            int length,
            long tag,
            long ignore,
            @Nullable Object context) {
        Objects.checkFromIndexSize(offset, length, buffer.limit());
        checks.checkFillable(buffer);
        RemotePeer from = owner.resolve(source);
        loop.lock();
        try {
            if (!hasRoom()) {
                return false;
            }
            boolean waits = unexpected.isEmpty();
            Op op = waits
                    ? posted.append(tag, ignore, Inbox.number(from))
                    : operations.acquire(account, Operation.RECEIVE, null);
            op.flags = flags;
            op.setBuffer(buffer, offset, length);
            if (context != null) {
                op.context = context;
            }
            if (from != null) {
                op.peer = from;
            }
            if (waits) {
                inbox.waits(op);
            } else {
                inbox.post(op, tag, ignore);
            }
            return true;
        } finally {
            loop.unlock();
        }
    }

    final boolean post(@Nullable Peer source, ByteBuffer[] buffers, long tag, long ignore, @Nullable Object context) {
        Cursor.totalBytes(buffers);
        checks.checkFillable(buffers);
        RemotePeer from = owner.resolve(source);
        loop.lock();
        try {
            Op op = begin(Operation.RECEIVE, from, context);
            if (op != null) {
                op.setBuffers(buffers);
                inbox.post(op, tag, ignore);
            }
            return op != null;
        } finally {
            loop.unlock();
        }
    }

    final boolean post(Operation operation, @Nullable RemotePeer source, @Nullable Object context, Consumer<Op> rest) {
        return loop.call(() -> {
            Op op = begin(operation, source, context);
            if (op != null) {
                rest.accept(op);
            }
            return op != null;
        });
    }

    /** A record for the caller to fill in, or null if there is no room. */
    private @Nullable Op begin(Operation operation, @Nullable RemotePeer source, @Nullable Object context) {
        if (!hasRoom()) {
            return null;
        }
        Op op = operations.acquire(account, operation, context);
        op.peer = source;
        op.flags = flags;
        return op;
    }
}
