package dev.weft.kit.link;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A link's way to move bytes between this end's buffers and the peer's memory, with no frames and no work by the peer.
 * Its transfers apply in order among themselves, but not with frames. A failure, such as that of a place that has been
 * closed, must leave the link whole: the engine sends by frames whatever had not finished.
 */
public interface Rdma {
    /**
     * Memory that one end has opened to the other, in the fabric's terms.
     *
     * @param key what the fabric checks
     * @param address the address of its first byte
     */
    record Place(long key, long address) {}

    /** A place that is open for one transfer. */
    interface Opening extends AutoCloseable {
        /** What to tell the peer. */
        Place place();

        /** Once it returns, the peer no longer reaches the memory. */
        @Override
        void close();
    }

    /** Opens a message's bytes, and no others, for the peer to read or else to write. Null if they had better be copied. */
    @Nullable
    Opening open(ByteBuffer buffer, int offset, int length, boolean peerWrites);

    /** Opens one whole buffer of a region, with the region's rights and for its life. Null if it cannot. */
    @Nullable
    Place openRegion(ByteBuffer window);

    /** Whether transfers are worth trying now. */
    boolean isUsable();

    /**
     * Starts to write a range of a buffer to an address of a place, or to read it from there. Returns how many of its
     * first bytes it has taken on; with 0, the link's callback tells of room. They leave at the link's next flush.
     */
    int start(boolean writes, ByteBuffer buffer, int offset, int length, long key, long address);

    /** Returns how many of all the bytes taken on have arrived. The link's callback tells of more, and of a failure. */
    long poll();

    /** Whether the bytes that have not arrived never will. Their buffers are no longer touched. */
    boolean hasFailed();

    /** Returns, within a short time, once all bytes have arrived or have failed. */
    void settle();

    /** Forgets a failure, and the bytes that had not arrived. */
    void recover();
}
