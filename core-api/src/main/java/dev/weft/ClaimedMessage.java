package dev.weft;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A message that {@link TaggedReceiver#claim} set aside. It must be received or discarded, once. */
public interface ClaimedMessage {
    /** What the message is. */
    Envelope envelope();

    /** Receives it into the bytes from position to limit; false if the receive queue is full. */
    boolean receive(ByteBuffer buffer, @Nullable Object context);

    /** Drops it, with no completion. Its sender sees success. */
    void discard();
}
