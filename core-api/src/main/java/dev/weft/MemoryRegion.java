package dev.weft;

import java.nio.ByteBuffer;

/**
 * Memory that peers reach through any endpoint of its domain. With automatic progress the owner needs no code running.
 * It has its domain's threading.
 *
 * <p>The owner's own access is atomic against peers' atomics if it goes through {@link
 * java.lang.invoke.MethodHandles#byteBufferViewVarHandle} on a {@link #buffer view}.
 */
public interface MemoryRegion extends AutoCloseable {
    /** In a region of 2 GiB or more, a view may not cross a multiple of this. Remote operations may. */
    int WINDOW_BYTES = 1 << 30;

    /** Its size. */
    long sizeBytes();

    /** The handle to give to peers. */
    RemoteRegion remote();

    /**
     * A new view of a range, in the byte order that atomics use: little-endian, or that of the registered buffer. A view
     * stays safe to touch after the region is closed.
     */
    ByteBuffer buffer(long offset, int length);

    /** A new view of the whole of a region smaller than 2 GiB. */
    default ByteBuffer buffer() {
        if (sizeBytes() > Integer.MAX_VALUE) {
            throw new IllegalStateException("no buffer can span " + sizeBytes() + " bytes: use buffer(offset, length)");
        }
        return buffer(0, (int) sizeBytes());
    }

    /**
     * Revokes the key at once. Peers' operations in flight fail, and so do local ones posted with the registered buffer
     * or with a view that {@link #buffer} returned. The memory goes when no view of it is reachable.
     */
    @Override
    void close();
}
