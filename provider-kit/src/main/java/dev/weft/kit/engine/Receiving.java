package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.ClaimedMessage;
import dev.weft.Envelope;
import dev.weft.Operation;
import dev.weft.Peer;
import dev.weft.Receiver;
import dev.weft.TaggedReceiver;
import dev.weft.kit.loop.EventLoop;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Frame;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Accepts receives for a receive queue, on behalf of an endpoint or of a shared queue itself. */
abstract class Receiving implements Receiver {

    private final EventLoop loop;
    private final Inbox inbox;
    private final Account account;
    private final Operations operations;

    Receiving(Services services, Inbox inbox) {

        this.inbox = inbox;
        loop = services.loop;
        account = inbox.account;
        operations = services.operations;
    }

    abstract void checkOpen();

    /** The peer that a receive with this source takes from, or null for any. */
    abstract @Nullable RemotePeer resolve(@Nullable Peer source);

    /** Whether {@link #cancel} covers the operation. */
    abstract boolean owns(Op op);

    static void checkWritable(ByteBuffer buffer) {
        if (buffer.isReadOnly()) {
            throw new IllegalArgumentException("a read-only buffer cannot be filled");
        }
    }

    static void checkWritable(ByteBuffer[] buffers) {
        for (ByteBuffer buffer : buffers) {
            checkWritable(buffer);
        }
    }

    private @Nullable Op begin(Operation operation, @Nullable RemotePeer source, int flags, @Nullable Object context) {
        checkOpen();
        if (!account.hasRoom()) {
            account.refuse();
            return null;
        }
        Op op = operations.acquire(account, operation, context);
        if (source != null) {
            op.peer = source;
        }
        op.flags = flags;
        return op;
    }

    private boolean post(
            @Nullable Peer source,
            ByteBuffer buffer,
            int offset,
            int length,
            int flags,
            long tag,
            long ignore,
            @Nullable Object context) {
        Objects.checkFromIndexSize(offset, length, buffer.limit());
        checkWritable(buffer);
        RemotePeer from = resolve(source);
        loop.lock();
        try {
            Op op = begin(Operation.RECEIVE, from, flags, context);
            if (op != null) {
                op.setBuffer(buffer, offset, length);
                inbox.post(op, tag, ignore);
            }
            return op != null;
        } finally {
            loop.unlock();
        }
    }

    private boolean post(
            @Nullable Peer source, ByteBuffer[] buffers, int flags, long tag, long ignore, @Nullable Object context) {
        Cursor.totalBytes(buffers);
        checkWritable(buffers);
        return post(Operation.RECEIVE, resolve(source), flags, context, op -> {
            op.setBuffers(buffers);
            inbox.post(op, tag, ignore);
        });
    }

    private boolean post(
            Operation operation, @Nullable RemotePeer source, int flags, @Nullable Object context, Consumer<Op> rest) {
        return loop.call(() -> {
            Op op = begin(operation, source, flags, context);
            if (op != null) {
                rest.accept(op);
            }
            return op != null;
        });
    }

    @Override
    public final boolean receive(
            @Nullable Peer source, ByteBuffer buffer, int offset, int length, @Nullable Object context) {
        return post(source, buffer, offset, length, 0, 0, 0, context);
    }

    @Override
    public final boolean receive(@Nullable Peer source, ByteBuffer[] buffers, @Nullable Object context) {
        return post(source, buffers, 0, 0, 0, context);
    }

    @Override
    public final boolean receiveMany(ByteBuffer buffer, int minFreeBytes, @Nullable Object context) {
        checkWritable(buffer);
        if (minFreeBytes < 0) {
            throw new IllegalArgumentException("minFreeBytes is negative: " + minFreeBytes);
        }
        return post(Operation.MULTI_RECEIVE, resolve(null), 0, context, op -> {
            op.setBuffer(buffer, buffer.position(), buffer.remaining());
            op.cursor(); // The cursor keeps what is free, and the length counts what is used.
            op.length = 0;
            op.detail().minFreeBytes = minFreeBytes;
            inbox.post(op, 0, 0);
        });
    }

    @Override
    public final boolean cancel(Object context) {
        requireNonNull(context, "context");
        return loop.call(() -> {
            checkOpen();
            return operations.cancel(context, this::owns);
        });
    }

    /** The tagged forms. */
    class TaggedReceiving implements TaggedReceiver {
        @Override
        public final boolean receive(
                @Nullable Peer source,
                ByteBuffer buffer,
                int offset,
                int length,
                long tag,
                long ignore,
                @Nullable Object context) {
            return post(source, buffer, offset, length, Frame.TAGGED, tag, ignore, context);
        }

        @Override
        public final boolean receive(
                @Nullable Peer source, ByteBuffer[] buffers, long tag, long ignore, @Nullable Object context) {
            return post(source, buffers, Frame.TAGGED, tag, ignore, context);
        }

        @Override
        public final @Nullable Envelope peek(@Nullable Peer source, long tag, long ignore) {
            return look(source, tag, ignore, Arrival::envelope);
        }

        @Override
        public final @Nullable ClaimedMessage claim(@Nullable Peer source, long tag, long ignore) {
            return look(source, tag, ignore, Claim::new);
        }

        private <T> @Nullable T look(@Nullable Peer source, long tag, long ignore, Function<Arrival, T> use) {
            RemotePeer from = resolve(source);
            loop.lockToPoll();
            try {
                checkOpen();
                loop.progress();
                Arrival arrival = inbox.peek(from, tag, ignore);
                return arrival == null ? null : use.apply(arrival);
            } finally {
                loop.unlock();
            }
        }
    }

    private final class Claim implements ClaimedMessage {
        private final Envelope envelope;
        private @Nullable Arrival arrival;

        Claim(Arrival arrival) {
            this.arrival = arrival;
            envelope = arrival.envelope();
            inbox.claim(arrival);
        }

        @Override
        public Envelope envelope() {
            return envelope;
        }

        @Override
        public boolean receive(ByteBuffer buffer, @Nullable Object context) {
            checkWritable(buffer);
            loop.run(this::unused);
            return post(Operation.RECEIVE, null, Frame.TAGGED, context, op -> {
                op.setBuffer(buffer, buffer.position(), buffer.remaining());
                use(op);
            });
        }

        @Override
        public void discard() {
            loop.run(() -> {
                checkOpen();
                use(null);
            });
        }

        private Arrival unused() {
            if (arrival == null) {
                throw new IllegalStateException("the claimed message has been received or discarded already");
            }
            return arrival;
        }

        private void use(@Nullable Op receive) {
            inbox.deliver(unused(), receive);
            arrival = null;
        }
    }
}
