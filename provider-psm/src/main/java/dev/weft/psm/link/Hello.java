package dev.weft.psm.link;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The first message each way between two processes.
 *
 * @param sender who sends it
 * @param receiverIncarnation whom it is meant for, of the processes that have had the receiver's endpoint id
 * @param neighbourId what the sender wants in the tags of messages from the receiver
 * @param jobKey the sender's, since PSM2's {@code shm} device does not compare keys
 */
record Hello(NodeName sender, int receiverIncarnation, int neighbourId, UUID jobKey) {
    static final int BYTES = 40;

    /** "WPS", and the version of this package's protocol. */
    private static final int MAGIC = 0x01535057;

    void writeTo(ByteBuffer out) {
        out.clear()
                .putInt(MAGIC)
                .putLong(sender.epid())
                .putInt(sender.incarnation())
                .putInt(receiverIncarnation)
                .putInt(neighbourId)
                .putLong(jobKey.getMostSignificantBits())
                .putLong(jobKey.getLeastSignificantBits())
                .clear();
    }

    /** Null if the bytes are something else. */
    static @Nullable Hello read(ByteBuffer message, int length) {
        ByteBuffer in = message.slice(0, length).order(message.order());
        if (length != BYTES || in.getInt() != MAGIC) {
            return null;
        }
        return new Hello(
                new NodeName(in.getLong(), in.getInt()),
                in.getInt(),
                in.getInt() & Tags.MAX_NEIGHBOUR,
                new UUID(in.getLong(), in.getLong()));
    }
}
