package dev.weft.shm;

import dev.weft.kit.link.Link;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** The reading end of a {@link Ring}. */
final class RingReader {
    /** Room goes back in a few large steps, so that the writer's copy of the position stays in its cache. */
    private static final int ROOM_RETURNS_PER_LAP = 8;

    private static final int MAX_BATCH_FRAMES = 16;

    private final int[] spans = new int[2 * MAX_BATCH_FRAMES];
    private final ByteBuffer memory;
    private final int start;
    private final int ringBytes;
    private final int readPositionAt;
    private int index;
    private int lap = Ring.FIRST_LAP;
    private int takenOfFrame;
    private boolean caughtUp;

    private long lapPosition;

    /** The index at which room is next returned. It lies beyond the ring's end if that is in the next lap. */
    private int roomDueAt;

    RingReader(ByteBuffer memory, int start, int ringBytes, int readPositionAt) {
        this.memory = memory;
        this.start = start;
        this.ringBytes = ringBytes;
        this.readPositionAt = readPositionAt;
        roomDueAt = ringBytes / ROOM_RETURNS_PER_LAP;
    }

    boolean hasFrame() {
        return Ring.lapOf(Ring.getAcquire(memory, start + index)) == lap;
    }

    /** Hands over a batch of frames, and returns how far it moved. */
    int poll(Link.Reader reader) throws IOException {
        if (!hasFrame()) {
            caughtUp = true;
            return 0;
        }
        // A frame that was waited for goes alone: looking behind it may cost a cache miss, and the writer gets a lead.
        int count = findFrames(caughtUp ? 1 : MAX_BATCH_FRAMES);
        caughtUp = false;
        if (count == 0) {
            return wrap() + poll(reader);
        }
        int before = index + takenOfFrame;
        int whole = reader.readAll(memory, spans, count);
        if (whole > 0) {
            index = Ring.align(spans[2 * whole - 1] - start);
        }
        takenOfFrame = whole == count ? 0 : spans[2 * whole] - (start + index + Ring.HEADER_BYTES);
        return index + takenOfFrame - before;
    }

    private int findFrames(int limit) {
        ByteBuffer ring = memory;
        int lastAt = start + ringBytes - Ring.ALIGNMENT;
        int dueAt = start + Math.max(roomDueAt, index + 1);
        int count = 0;
        for (int at = start + index; count < limit && at < dueAt; count++) {
            long header = Ring.getAcquire(ring, at);
            int length = (int) header;
            at += Ring.HEADER_BYTES;
            if (Ring.lapOf(header) != lap || length <= 0 || length > lastAt - at) {
                break;
            }
            spans[2 * count] = at;
            spans[2 * count + 1] = at + length;
            at = Ring.align(at + length);
        }

        spans[0] += takenOfFrame;
        return count;
    }

    private int wrap() throws ProtocolException {
        int length = (int) memory.getLong(start + index);

        if (length != Ring.WRAP || index == 0) {
            throw new ProtocolException("the ring holds a frame of " + length + " bytes, which cannot be");
        }
        int skipped = ringBytes - index;
        index = 0;
        lap = Ring.lapAfter(lap);
        lapPosition += ringBytes;
        roomDueAt -= ringBytes;
        return skipped;
    }

    boolean isRoomDue() {
        return index >= roomDueAt;
    }

    void returnRoom() {
        roomDueAt = index + ringBytes / ROOM_RETURNS_PER_LAP;
        Segment.LONGS.setVolatile(memory, readPositionAt, lapPosition + index);
    }
}
