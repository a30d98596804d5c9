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
    private long lapPosition;

    /** How far this lap is known to be free. */
    private int freeUntil;

    RingWriter(ByteBuffer memory, int start, int ringBytes, int readPositionAt) {
        this.memory = memory;
        this.start = start;
        this.ringBytes = ringBytes;
        this.readPositionAt = readPositionAt;
    }

    /** A frame needs room for the header after it too. */
    private static int bytesNeeded(int length) {
        return Ring.span(length) + Ring.ALIGNMENT;
    }

    /** Whether such a frame fits, in this lap or at the start of the next. */
    boolean hasRoom(int length) {
        int needed = bytesNeeded(length);
        long free = Ring.getAcquire(memory, readPositionAt) + ringBytes - lapPosition;
        freeUntil = Math.clamp(free, 0, ringBytes);
        return (index + needed <= ringBytes ? index : ringBytes) + needed <= free;
    }

    long position() {
        return lapPosition + index;
    }

    int claim(int length) {
        return index + bytesNeeded(length) <= freeUntil || makeRoom(length)
                ? start + index + Ring.HEADER_BYTES
                : Link.FULL;
    }

    private boolean makeRoom(int length) {
        if (!hasRoom(length)) {
            return false;
        }
        if (index + bytesNeeded(length) > ringBytes) {
            int nextLap = Ring.lapAfter(lap);
            publish(Ring.WRAP, 0, nextLap);
            lap = nextLap;
            lapPosition += ringBytes;
            freeUntil = 0;
        }
        return true;
    }

    void commit(int length) {
        publish(length, index + Ring.span(length), lap);
    }

    private void publish(int length, int nextIndex, int nextLap) {
        ByteBuffer ring = memory;
        int headerAt = start + index;
        long header = Ring.header(lap, length);
        if (Ring.lapOf(ring.getLong(start + nextIndex)) == nextLap) {
            ring.putLong(start + nextIndex, 0);
        }
        index = nextIndex;
        Ring.setRelease(ring, headerAt, header);
    }
}
