package dev.weft.shm;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * The layout of one ring, which has one writer and one reader. A frame is an 8-byte header and its bytes, and starts on
 * a multiple of {@link #ALIGNMENT}. The reader watches the next header itself, so a small frame costs one cache line.
 *
 * <p>A header holds the frame's length and the number of the lap around the ring. What an earlier lap left therefore
 * never passes for a header, and nothing needs clearing, except for old payload that happens to look like the awaited
 * one: the writer wipes that before it publishes the frame in front of it.
 */
final class Ring {
    static final int HEADER_BYTES = 8;
    static final int ALIGNMENT = 32;

    /** The length in a header that sends the reader back to the ring's start. */
    static final int WRAP = -1;

    static final int FIRST_LAP = 1;

    private Ring() {}

    // A fence and a plain aligned access cost half of what the same access through a VarHandle does.
    static long getAcquire(ByteBuffer memory, int at) {
        long value = memory.getLong(at);
        VarHandle.acquireFence();
        return value;
    }

    static void setRelease(ByteBuffer memory, int at, long value) {
        VarHandle.releaseFence();
        memory.putLong(at, value);
    }

    static long header(int lap, int length) {
        return (long) lap << 32 | Integer.toUnsignedLong(length);
    }

    static int lapOf(long header) {
        return (int) (header >>> 32);
    }

    /** Lap 0 is skipped, since wiped and fresh memory show it. */
    static int lapAfter(int lap) {
        return lap == -1 ? FIRST_LAP : lap + 1;
    }

    static int span(int length) {
        return align(HEADER_BYTES + length);
    }

    static int align(int at) {
        return (at + ALIGNMENT - 1) & -ALIGNMENT;
    }

    static int maxFrameBytes(int ringBytes) {
        return ringBytes / 8;
    }
}
