package dev.weft.verbs;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * What each end of an RDM connection puts in rdma_cm's private data. docs/wire.md has the layout.
 *
 * @param isLane whether it asks for a lane of the link with this token, and not for a link
 * @param port where the sender's endpoint listens
 * @param slotBytes the size of the sender's receive buffers
 * @param token what a lane to the sender's end of the link must name
 */
record RcGreeting(boolean isLane, int port, int slotBytes, long token) {
    private static final int MAGIC = 0x43524657; // "WFRC"
    private static final byte VERSION = 1;
    private static final int BYTES = 20;

    byte[] encode() {
        return ByteBuffer.allocate(BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(MAGIC)
                .put(VERSION)
                .put((byte) (isLane ? 1 : 0))
                .putChar((char) port)
                .putInt(slotBytes)
                .putLong(token)
                .array();
    }

    /** Null if the bytes are not of this version of Weft's RDM. */
    static @Nullable RcGreeting decode(byte[] privateData) {
        ByteBuffer in = ByteBuffer.wrap(privateData).order(ByteOrder.LITTLE_ENDIAN);
        if (in.remaining() < BYTES || in.getInt() != MAGIC || in.get() != VERSION) {
            return null;
        }
        RcGreeting greeting = new RcGreeting(in.get() != 0, in.getChar(), in.getInt(), in.getLong());
        return greeting.slotBytes < Slots.MIN_BYTES ? null : greeting;
    }
}
