package dev.weft.kit.engine;

import dev.weft.Counter;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Status;
import dev.weft.kit.loop.EventLoop;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.memory.SharedBlock;
import dev.weft.kit.wire.Frame;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Accepts one endpoint's sends, and the common part of its reads, writes and atomics. */
final class Transmitter {
    private static final Options NEEDS_RECORD =
            Options.TRANSMIT_COMPLETE.and(Options.DELIVERY_COMPLETE).and(Options.FENCE);
    private static final Options NEEDS_FRAME = Options.DATA.and(Options.FENCE);
    private static final Options SILENT = Options.INJECT.and(Options.QUIET);

    private final EndpointCore core;
    private final EventLoop loop;
    private final Operations operations;
    private final Account sends;
    private final BufferChecks checks;
    private final int maxMessageBytes;
    private final int maxInjectBytes;

    Transmitter(EndpointCore core) {
        this.core = core;
        loop = core.services.loop;
        operations = core.services.operations;
        sends = core.sends;
        checks = core.services.buffers;
        maxMessageBytes = core.services.info.offer().maxMessageBytes();
        maxInjectBytes = core.services.info.offer().maxInjectBytes();
    }

    static int dataFlag(Options options) {
        return options.has(Options.DATA) ? Frame.DATA : 0;
    }

    void checkSize(int length, Options options) {
        if (length > (options.has(Options.INJECT) ? maxInjectBytes : maxMessageBytes)) {
            throw tooLarge(length, options);
        }
    }

    private IllegalArgumentException tooLarge(int length, Options options) {
        return new IllegalArgumentException(
                options.has(Options.INJECT)
                        ? "an inject takes at most " + maxInjectBytes + " bytes, not " + length
                                + ": post it without INJECT"
                        : "this endpoint sends at most " + maxMessageBytes + " bytes at once, not " + length);
    }

    boolean send(
            Peer peer,
            ByteBuffer buffer,
            int offset,
            int length,
            int tagFlag,
            long tag,
            long data,
            Options options,
            @Nullable Object context) {
        Objects.checkFromIndexSize(offset, length, buffer.limit());
        RemotePeer to = core.own(peer);
        // Compared by identity, so that the compiler can settle it.
        if (options == Options.INJECT
                && length <= maxInjectBytes
                && injectNow(to, buffer, offset, length, tagFlag, tag)) {
            return true;
        }
        checkSize(length, options);
        int flags = tagFlag | dataFlag(options);
        loop.lock();
        try {
            ShortCut shortCut = shortCutFor(to, options);
            if (shortCut == null || !shortCut.send(flags, tag, data, buffer, offset, length)) {
                return queue(to, buffer, offset, length, flags, tag, data, options, context);
            }
            completeNow(to, Operation.SEND, Status.OK, offset, length, tag, 0, options, context);
            return true;
        } finally {
            loop.unlock();
        }
    }

    /** The way to do such a send during its call, if there is one. */
    private @Nullable ShortCut shortCutFor(RemotePeer to, Options options) {
        core.checkOpen();
        announce(to, options);
        return options.has(NEEDS_RECORD) || options.trigger() != null || !sends.hasRoom() ? null : to.shortCut;
    }

    /** Tells the peer's session if more is to follow. */
    private static void announce(RemotePeer to, Options options) {
        Session session = to.session;
        if (session != null && options.has(Options.MORE)) {
            session.expectMore();
        }
    }

    private boolean injectNow(RemotePeer to, ByteBuffer buffer, int offset, int length, int flags, long tag) {
        loop.lock();
        try {
            core.checkOpen();
            ShortCut shortCut = to.shortCut;
            if (shortCut == null || !shortCut.send(flags, tag, 0, buffer, offset, length)) {
                return false;
            }
            to.tally.count(Operation.SEND, true);
            return true;
        } finally {
            loop.unlock();
        }
    }

    /** With the lock held: the mapped region on which such an operation can be done during its call, if there is one. */
    @Nullable
    SharedBlock mappedRegion(Peer peer, long key, Options options) {
        core.checkOpen();
        ShortCut shortCut = core.own(peer).shortCut;
        return shortCut == null || options.has(NEEDS_FRAME) || options.trigger() != null || !sends.hasRoom()
                ? null
                : shortCut.mappedRegion(key);
    }

    /** Counts a read, a write or an atomic that {@link #mappedRegion} lets its call do. */
    void countMapped(Operation operation) {
        core.meter.accepted(operation);
    }

    /** Ends an operation that was done during its call. */
    void completeNow(
            Peer peer,
            Operation operation,
            Status status,
            int offset,
            int length,
            long tag,
            long value,
            Options options,
            @Nullable Object context) {
        if (options.has(SILENT) && status == Status.OK) {
            core.tally.count(operation, true);
            return;
        }
        Op op = operations.acquire(sends, operation, context);
        op.meet((RemotePeer) peer);
        op.offset = offset;
        op.length = length;
        op.tag = tag;
        op.data = value;
        if (status != Status.OK) {
            op.options = options;
        }
        operations.finish(op, status);
    }

    private boolean queue(
            RemotePeer to,
            ByteBuffer buffer,
            int offset,
            int length,
            int flags,
            long tag,
            long data,
            Options options,
            @Nullable Object context) {
        checks.checkPostable(buffer, options);
        Op op = beginSend(to, flags, tag, data, options, context);
        if (op != null) {
            op.setBuffer(buffer, offset, length);
            submit(op);
        }
        return op != null;
    }

    boolean send(
            Peer peer,
            ByteBuffer[] buffers,
            int tagFlag,
            long tag,
            long data,
            Options options,
            @Nullable Object context) {
        int length = Cursor.totalBytes(buffers);
        checkSize(length, options);
        RemotePeer to = core.own(peer);
        int flags = tagFlag | dataFlag(options);
        loop.lock();
        try {
            ShortCut shortCut = shortCutFor(to, options);
            if (shortCut != null && shortCut.send(flags, tag, data, buffers, length)) {
                completeNow(to, Operation.SEND, Status.OK, 0, length, tag, 0, options, context);
                return true;
            }
            checks.checkPostable(buffers, options);
            Op op = beginSend(to, flags, tag, data, options, context);
            if (op != null) {
                op.setBuffers(buffers);
                submit(op);
            }
            return op != null;
        } finally {
            loop.unlock();
        }
    }

    private @Nullable Op beginSend(
            Peer peer, int flags, long tag, long data, Options options, @Nullable Object context) {
        Op op = begin(
                peer, Operation.SEND, Frame.Kind.MESSAGE, flags | Requests.confirmFlag(options), options, context);
        if (op != null) {
            op.tag = tag;
            op.data = data;
        }
        return op;
    }

    /** A write to no range, which the peer confirms after all that came before it. */
    boolean flush(Peer peer, @Nullable Object context) {
        loop.lock();
        try {
            loop.runDeferred(); // Operations whose trigger has been reached come first.
            Op op = begin(peer, Operation.FLUSH, Frame.Kind.WRITE, Frame.CONFIRM, Options.FENCE, context);
            if (op != null) {
                submit(op);
                core.own(peer).sessions.forEach(Session::flush);
            }
            return op != null;
        } finally {
            loop.unlock();
        }
    }

    /** With the lock held: a record for the caller to fill in and {@link #submit}, or null if there is no room. */
    @Nullable
    Op begin(Peer peer, Operation operation, Frame.Kind kind, int flags, Options options, @Nullable Object context) {
        core.checkOpen();
        RemotePeer to = core.own(peer);
        if (core.datagrams != null && (operation != Operation.SEND || flags != 0)) {
            throw new UnsupportedOperationException(
                    "a plain datagram carries no remote data, and nothing confirms it: use an RDM endpoint");
        }
        Counter trigger = options.trigger();
        if (trigger != null) {
            core.services.own(trigger, EngineCounter.class, "counter");
        }
        announce(to, options);
        Session session = to.session;
        if (!sends.hasRoom()
                || (trigger == null && session != null && Requests.needsCredit(kind, flags) && !session.hasCredit())) {
            sends.refuse();
            loop.progress();
            return null;
        }
        Op op = operations.acquire(sends, operation, context);
        op.peer = to;
        op.flags = flags;
        op.options = options;
        op.detail().kind = kind;
        return op;
    }

    void submit(Op op) {
        core.meter.accepted(op.operation);
        Counter trigger = op.options.trigger();
        if (op.options.has(Options.INJECT) && op.detail().staging == null) {
            operations.stagePayload(op);
        }
        if (trigger == null) {
            core.dispatch(op);
        } else {
            ((EngineCounter) trigger).hold(op);
        }
    }
}
