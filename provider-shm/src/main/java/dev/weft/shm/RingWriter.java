package dev.weft.shm;

import dev.weft.kit.link.Link;
import java.nio.ByteBuffer;

/** The writing end of a {@link Ring}. */
final class RingWriter {
    private final ByteBuffer memory;
    private final int start;
    private final int ringBytes;
    private final int readPositionAt;
    private int index;
    private int lap = Ring.FIRST_LAP;
    private long position;
    private long limit;

    RingWriter(ByteBuffer memory, int start, int ringBytes, int readPositionAt) {
        this.memory = memory;
        this.start = start;
        this.ringBytes = ringBytes;
        this.readPositionAt = readPositionAt;
    }

    /** Whether such a frame fits, with the header after it, and with the ring's tail if it must skip that. */
    boolean hasRoom(int length) {
        int needed = Ring.span(length) + Ring.ALIGNMENT;
        long endsAt = position + needed + (index + needed > ringBytes ? ringBytes - index : 0);
        if (endsAt > limit) {
            limit = (long) Segment.LONGS.getAcquire(memory, readPositionAt) + ringBytes;
        }
        return endsAt <= limit;
    }

    int claim(int length) {
        if (!hasRoom(length)) {
            return Link.FULL;
        }
        if (index + Ring.span(length) + Ring.ALIGNMENT > ringBytes) {
            publish(Ring.WRAP, ringBytes - index, 0, Ring.lapAfter(lap));
        }
        return start + index + Ring.HEADER_BYTES;
    }

    void commit(int length) {
        int span = Ring.span(length);
        publish(length, span, index + span, lap);
    }

    private void publish(int length, int span, int nextIndex, int nextLap) {
        if (Ring.lapOf(memory.getLong(start + nextIndex)) == nextLap) {
            memory.putLong(start + nextIndex, 0);
        }
        Segment.LONGS.setRelease(memory, start + index, Ring.header(lap, length));
        position += span;
        index = nextIndex;
        lap = nextLap;
    }
}
