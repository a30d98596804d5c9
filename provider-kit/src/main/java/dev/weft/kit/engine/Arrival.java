package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Envelope;
import dev.weft.kit.link.Rdma;
import dev.weft.kit.match.UnexpectedMessages;
import dev.weft.kit.wire.Frame;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A message that no receive has matched yet: its payload is staged here, or still waits with the sender. Pooled. */
final class Arrival {
    final UnexpectedMessages.Entry<Arrival> entry = new UnexpectedMessages.Entry<>(this);
    int flags;
    int length;
    long tag;
    long data;
    long offerId;
    boolean claimed;

    @Nullable
    RemotePeer source;

    @Nullable
    Loan loan;

    /** For an offer: where to ask for the payload. */
    @Nullable
    Deliveries origin;

    /** For an offer: the sender's buffer, if it is open to RDMA. */
    Rdma.@Nullable Place place;

    /** Null for an offer. */
    @Nullable
    ByteBuffer payload;

    RemotePeer source() {
        return requireNonNull(source);
    }

    Loan loan() {
        return requireNonNull(loan);
    }

    Envelope envelope() {
        return new Envelope(
                source(), tag, length, (flags & Frame.DATA) == 0 ? OptionalLong.empty() : OptionalLong.of(data));
    }
}
