package dev.weft.shm;

import dev.weft.kit.link.Link;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** The reading end of a {@link Ring}. */
final class RingReader {
    private final ByteBuffer memory;
    private final int start;
    private final int ringBytes;
    private final int readPositionAt;
    private int index;
    private int lap = Ring.FIRST_LAP;
    private int takenOfFrame;
    private long position;
    private long publishedPosition;

    RingReader(ByteBuffer memory, int start, int ringBytes, int readPositionAt) {
        this.memory = memory;
        this.start = start;
        this.ringBytes = ringBytes;
        this.readPositionAt = readPositionAt;
    }

    boolean hasFrame() {
        return Ring.lapOf((long) Segment.LONGS.getAcquire(memory, start + index)) == lap;
    }

    /**
     * Hands over frames until there are none, the reader leaves some bytes, or it is time to {@link #returnRoom}.
     * Returns how far it moved.
     */
    int poll(Link.Reader reader) throws IOException {
        int moved = 0;
        while (!isRoomDue()) {
            long header = (long) Segment.LONGS.getAcquire(memory, start + index);
            if (Ring.lapOf(header) != lap) {
                break;
            }
            int length = (int) header;
            if (length == Ring.WRAP) {
                moved += ringBytes - index;
                position += ringBytes - index;
                index = 0;
                lap = Ring.lapAfter(lap);
                continue;
            }
            if (length <= takenOfFrame || length > ringBytes - index - Ring.ALIGNMENT - Ring.HEADER_BYTES) {
                throw new ProtocolException("the ring holds a frame of " + length + " bytes, which cannot be");
            }
            int left = length - takenOfFrame;
            int taken = reader.read(memory, start + index + Ring.HEADER_BYTES + takenOfFrame, left);
            moved += taken;
            if (taken < left) {
                takenOfFrame += taken;
                break;
            }
            takenOfFrame = 0;
            index += Ring.span(length);
            position += Ring.span(length);
        }
        return moved;
    }

    /** Room goes back an eighth of the ring at a time, so that the writer's copy of the position stays in its cache. */
    boolean isRoomDue() {
        return position - publishedPosition >= ringBytes / 8;
    }

    void returnRoom() {
        publishedPosition = position;
        Segment.LONGS.setVolatile(memory, readPositionAt, position);
    }
}
