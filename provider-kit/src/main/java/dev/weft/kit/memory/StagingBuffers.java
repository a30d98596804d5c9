package dev.weft.kit.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;

/** Little-endian heap buffers for bytes that must wait. They are pooled in sizes that waste at most a quarter. */
public final class StagingBuffers {
    private static final int SMALLEST_BYTES = 32;
    private static final int LARGEST_BYTES = 1 << 16;
    private static final int MAX_SPARE_BYTES = 16 << 20;

    /** What the JVM spends on a buffer and its array, beside the bytes. */
    private static final int OVERHEAD_BYTES = 80;

    private final List<ArrayDeque<ByteBuffer>> spareBySize = Stream.generate(() -> new ArrayDeque<ByteBuffer>(0))
            .limit(sizeClass(LARGEST_BYTES) + 1)
            .toList();
    private int spareBytes;

    /** Four classes lie between two powers of two. */
    private static int stepBits(int bytes) {
        return Integer.SIZE - 3 - Integer.numberOfLeadingZeros(bytes - 1);
    }

    private static int steps(int bytes) {
        return ((bytes - 1) >> stepBits(bytes)) + 1;
    }

    private static int sizeClass(int bytes) {
        return 4 * stepBits(bytes) + steps(bytes);
    }

    /** A buffer of at least this size, with any content. */
    public ByteBuffer take(int bytes) {
        int least = Math.max(bytes, SMALLEST_BYTES);
        boolean pooled = least <= LARGEST_BYTES;
        ByteBuffer spare = pooled ? spareBySize.get(sizeClass(least)).pollLast() : null;
        if (spare == null) {
            return ByteBuffer.allocate(pooled ? steps(least) << stepBits(least) : bytes)
                    .order(ByteOrder.LITTLE_ENDIAN);
        }
        spareBytes -= spare.capacity() + OVERHEAD_BYTES;
        return spare;
    }

    /** Takes back what {@link #take} gave. */
    public void giveBack(ByteBuffer buffer) {
        if (buffer.capacity() <= LARGEST_BYTES && spareBytes < MAX_SPARE_BYTES) {
            spareBytes += buffer.capacity() + OVERHEAD_BYTES;
            spareBySize.get(sizeClass(buffer.capacity())).addLast(buffer);
        }
    }
}
