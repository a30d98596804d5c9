package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Capability;
import dev.weft.Operation;
import dev.weft.Peer;
import dev.weft.Receiver;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Accepts untagged receives. */
abstract class PlainReceives extends Receives implements Receiver {
    final Services services;

    PlainReceives(Services services, Inbox inbox, Owner owner) {
        super(services, inbox, owner, 0);
        this.services = services;
    }

    /** Whether {@link #cancel} covers the operation. */
    abstract boolean owns(Op op);

    @Override
    public final boolean receive(
            @Nullable Peer source, ByteBuffer buffer, int offset, int length, @Nullable Object context) {
        return post(source, buffer, offset, length, 0, 0, context);
    }

    @Override
    public final boolean receive(@Nullable Peer source, ByteBuffer[] buffers, @Nullable Object context) {
        return post(source, buffers, 0, 0, context);
    }

    @Override
    public final boolean receiveMany(ByteBuffer buffer, int minFreeBytes, @Nullable Object context) {
        services.checkCapability(Capability.MULTI_RECV);
        checks.checkFillable(buffer);
        if (minFreeBytes < 0) {
            throw new IllegalArgumentException("minFreeBytes is negative: " + minFreeBytes);
        }
        return post(Operation.MULTI_RECEIVE, owner.resolve(null), context, op -> {
            // The cursor keeps what is free, and the length counts what is used.
            op.setBuffer(buffer, buffer.position(), 0);
            op.cursor().set(buffer, buffer.position(), buffer.remaining());
            op.detail().minFreeBytes = minFreeBytes;
            inbox.post(op, 0, 0);
        });
    }

    @Override
    public final boolean cancel(Object context) {
        requireNonNull(context, "context");
        return loop.call(() -> {
            owner.checkOpen();
            return operations.cancel(context, this::owns);
        });
    }
}
