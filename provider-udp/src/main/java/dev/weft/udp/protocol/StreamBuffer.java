package dev.weft.udp.protocol;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The part of a stream that is still needed, in one piece. It grows with use, and an idle one holds no memory. */
final class StreamBuffer {
    private static final ByteBuffer EMPTY = ByteBuffer.allocate(0);
    private static final int MIN_CAPACITY_BYTES = 2048;

    private ByteBuffer bytes = EMPTY;
    private long base;
    private long start;
    private long end;
    private long endAtTrim;

    StreamBuffer(long firstOffset) {
        base = firstOffset;
        start = firstOffset;
        end = firstOffset;
    }

    ByteBuffer bytes() {
        return bytes;
    }

    long start() {
        return start;
    }

    long end() {
        return end;
    }

    int indexOf(long offset) {
        return (int) (offset - base);
    }

    /** Makes room up to an offset. That may move the bytes, and replace {@link #bytes()}. */
    void reserve(long upTo) {
        if (upTo - base > bytes.capacity()) {
            // With half of it free after a move, no byte is moved more than once on average.
            int wanted = Math.max(2 * (int) (upTo - start), MIN_CAPACITY_BYTES);
            ByteBuffer target = wanted <= bytes.capacity()
                    ? bytes
                    : ByteBuffer.allocate(Integer.highestOneBit(wanted - 1) << 1)
                            .order(ByteOrder.LITTLE_ENDIAN);
            bytes = target.put(0, bytes, indexOf(start), (int) (end - start));
            base = start;
        }
    }

    void extendTo(long offset) {
        end = Math.max(end, offset);
    }

    void releaseBelow(long offset) {
        start = Math.max(start, offset);
        if (start == end) {
            base = start;
        }
    }

    /** Gives up the memory for good. */
    void free() {
        bytes = EMPTY;
    }

    /** Gives up the memory if nothing has passed since the last call. */
    void trim() {
        if (start == end && end == endAtTrim) {
            bytes = EMPTY;
        }
        endAtTrim = end;
    }
}
