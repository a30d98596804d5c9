package dev.weft.shm;

import dev.weft.kit.link.Link;
import java.nio.ByteBuffer;

/** The writing end of a {@link Ring}. */
final class RingWriter {
    /** What a frame needs beside its own bytes: its header, and room for the header after it. */
    private static final int OVERHEAD_BYTES = Ring.HEADER_BYTES + Ring.ALIGNMENT;

    final ByteBuffer memory;

    private final int start;
    private final int ringBytes;
    private final int readPositionAt;
    private int headerAt;
    private int lap = Ring.FIRST_LAP;
    private long lapPosition;

    /** A frame whose length, added to {@link #headerAt}, is at most this is known to fit. */
    private int fitsUntil;

    private int refusedBytes;

    RingWriter(ByteBuffer memory, int start, int ringBytes, int readPositionAt) {
        this.memory = memory;
        this.start = start;
        this.ringBytes = ringBytes;
        this.readPositionAt = readPositionAt;
        headerAt = start;
    }

    long position() {
        return lapPosition + headerAt - start;
    }

    int claim(int length) {
        return headerAt + length <= fitsUntil || makeRoom(length) ? headerAt + Ring.HEADER_BYTES : Link.FULL;
    }

    private boolean makeRoom(int length) {
        fitsUntil = 0;
        refusedBytes = hasRoom(length) ? 0 : length;
        if (refusedBytes > 0) {
            return false;
        }
        if (!fitsThisLap(length)) {
            int nextLap = Ring.lapAfter(lap);
            publish(Ring.WRAP, start, nextLap);
            lap = nextLap;
            lapPosition += ringBytes;
        }
        fitsUntil = start + (Math.clamp(freeBytes(), 0, ringBytes) & -Ring.ALIGNMENT) - OVERHEAD_BYTES;
        return true;
    }

    /** How far from this lap's start the ring is free. It may reach into the next lap. */
    private long freeBytes() {
        return Ring.getAcquire(memory, readPositionAt) + ringBytes - lapPosition;
    }

    private boolean fitsThisLap(int length) {
        return headerAt - start + length + OVERHEAD_BYTES <= ringBytes;
    }

    private boolean hasRoom(int length) {
        return (fitsThisLap(length) ? headerAt - start : ringBytes) + Ring.align(length + OVERHEAD_BYTES)
                <= freeBytes();
    }

    /** Whether the latest claim was refused, and the caller has not heard of room since. */
    boolean awaitsRoom() {
        return refusedBytes > 0;
    }

    /** Whether the refused claim would now fit. It says so once. */
    boolean takeRoomNews() {
        boolean appeared = awaitsRoom() && hasRoom(refusedBytes);
        refusedBytes = appeared ? 0 : refusedBytes;
        return appeared;
    }

    void commit(int length) {
        publish(length, headerAt + Ring.span(length), lap);
    }

    private void publish(int length, int nextAt, int nextLap) {
        ByteBuffer ring = memory;
        int at = headerAt;
        long header = Ring.header(lap, length);
        if (Ring.lapOf(ring.getLong(nextAt)) == nextLap) {
            ring.putLong(nextAt, 0);
        }
        headerAt = nextAt;
        Ring.setRelease(ring, at, header);
    }
}
