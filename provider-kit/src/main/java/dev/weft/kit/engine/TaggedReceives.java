package dev.weft.kit.engine;

import dev.weft.ClaimedMessage;
import dev.weft.Envelope;
import dev.weft.Operation;
import dev.weft.Peer;
import dev.weft.TaggedReceiver;
import dev.weft.kit.wire.Frame;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Accepts tagged receives, and looks at the messages that wait for them. */
class TaggedReceives extends Receives implements TaggedReceiver {
    TaggedReceives(Services services, Inbox inbox, Owner owner) {
        super(services, inbox, owner, Frame.TAGGED);
    }

    @Override
    public final boolean receive(
            @Nullable Peer source,
            ByteBuffer buffer,
            int offset,
            int length,
            long tag,
            long ignore,
            @Nullable Object context) {
        return post(source, buffer, offset, length, tag, ignore, context);
    }

    @Override
    public final boolean receive(
            @Nullable Peer source, ByteBuffer[] buffers, long tag, long ignore, @Nullable Object context) {
        return post(source, buffers, tag, ignore, context);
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
        RemotePeer from = owner.resolve(source);
        loop.lockToPoll();
        try {
            owner.checkOpen();
            loop.progress();
            Arrival arrival = inbox.peek(from, tag, ignore);
            return arrival == null ? null : use.apply(arrival);
        } finally {
            loop.unlock();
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
            checks.checkFillable(buffer);
            loop.run(this::unused);
            return post(Operation.RECEIVE, null, context, op -> {
                op.setBuffer(buffer, buffer.position(), buffer.remaining());
                use(op);
            });
        }

        @Override
        public void discard() {
            loop.run(() -> {
                owner.checkOpen();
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
