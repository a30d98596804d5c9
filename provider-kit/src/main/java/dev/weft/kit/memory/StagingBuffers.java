package dev.weft.kit.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;

/** Little-endian heap buffers for bytes that must wait, pooled in powers of two. */
public final class StagingBuffers {
    private static final int SMALLEST_BITS = 5;
    private static final int LARGEST_BITS = 16;
    private static final int MAX_SPARE_BYTES = 16 << 20;

    private final List<ArrayDeque<ByteBuffer>> spareBySize =
            Stream.generate(ArrayDeque<ByteBuffer>::new).limit(LARGEST_BITS + 1).toList();
    private int spareBytes;

    private static int sizeBits(int bytes) {
        return Math.max(SMALLEST_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(bytes, 1) - 1));
    }

    /** A buffer of at least this size, with any content. */
    public ByteBuffer take(int bytes) {
        int bits = sizeBits(bytes);
        ByteBuffer spare = bits > LARGEST_BITS ? null : spareBySize.get(bits).pollLast();
        if (spare == null) {
            return ByteBuffer.allocate(bits > LARGEST_BITS ? bytes : 1 << bits).order(ByteOrder.LITTLE_ENDIAN);
        }
        spareBytes -= spare.capacity();
        return spare;
    }

    /** Takes back what {@link #take} gave. */
    public void giveBack(ByteBuffer buffer) {
        int bits = sizeBits(buffer.capacity());
        if (bits <= LARGEST_BITS && spareBytes < MAX_SPARE_BYTES) {
            spareBytes += buffer.capacity();
            spareBySize.get(bits).addLast(buffer);
        }
    }
}
