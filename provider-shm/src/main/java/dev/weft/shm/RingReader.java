package dev.weft.shm;

import dev.weft.kit.link.Link;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** The reading end of a {@link Ring}. */
final class RingReader {
    /** Room goes back in a few large steps, so that the writer's copy of the position stays in its cache. */
    private static final int ROOM_RETURNS_PER_LAP = 8;

    private final ByteBuffer memory;
    private final int start;
    private final int ringBytes;
    private final int readPositionAt;
    private int index;
    private int lap = Ring.FIRST_LAP;
    private int takenOfFrame;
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

    /**
     * Hands over frames until there are none, the reader leaves some bytes, or it is time to {@link #returnRoom}.
     * Returns how far it moved.
     */
    int poll(Link.Reader reader) throws IOException {
        ByteBuffer ring = memory;
        int moved = 0;
        while (!isRoomDue()) {
            int at = index;
            long header = Ring.getAcquire(ring, start + at);
            if (Ring.lapOf(header) != lap) {
                break;
            }
            int length = (int) header;
            int skipped = takenOfFrame;
            if (length <= skipped || length > ringBytes - at - Ring.ALIGNMENT - Ring.HEADER_BYTES) {
                moved += wrap(length);
                continue;
            }
            int taken = reader.read(ring, start + at + Ring.HEADER_BYTES + skipped, length - skipped);
            moved += taken;
            if (skipped + taken < length) {
                takenOfFrame = skipped + taken;
                break;
            }
            takenOfFrame = 0;
            index = at + Ring.span(length);
        }
        return moved;
    }

    private int wrap(int length) throws ProtocolException {
        if (length != Ring.WRAP) {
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
