package dev.weft.shm;

import dev.weft.kit.link.Link;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** The reading end of a {@link Ring}. */
final class RingReader {
    /** Room goes back in a few large steps, so that the writer's copy of the position stays in its cache. */
    private static final int ROOM_RETURNS_PER_LAP = 8;

    private static final int MAX_BATCH_FRAMES = 16;

    private static final int LINE_BYTES = 64;

    /** Behind smaller frames it gains nothing: the reader's own prefetching then shares the lines before they are written. */
    private static final int MIN_EVICTED_FRAME_BYTES = 256;

    private static final int EVICTED_BYTES_PER_POLL = 4096;

    private final ByteBuffer memory;
    private final int start;
    private final int ringBytes;
    private final int readPositionAt;
    private int index;
    private int lap = Ring.FIRST_LAP;
    private int takenOfFrame;
    private boolean caughtUp;

    private long lapPosition;

    /** From here to {@link #index} lie bytes that have been read, and whose room has not been returned. See {@link #evict}. */
    private int evictAt;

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

    /** Hands over a batch of frames, and returns whether it moved. */
    boolean poll(Link.Reader reader) throws IOException {
        if (!hasFrame()) {
            caughtUp = true;
            if (evictAt != index) {
                evict();
            }
            return false;
        }
        return offerBatch(reader);
    }

    /**
     * Takes some lines out of the writer's cache, by writing to them. A processor prefetches a line that it lacks, but not
     * the right to write to one that it shares. Where the two share no cache, that halves the writer's speed. A reader
     * with time to spare is not the slower end, so only it does this.
     */
    private void evict() {
        ByteBuffer ring = memory;
        int end = Math.min(evictAt + EVICTED_BYTES_PER_POLL, index);
        int lastAt = start + Math.min(end - 1, index - LINE_BYTES);
        for (int at = start + evictAt; at <= lastAt; at += LINE_BYTES) {
            ring.put(at, (byte) 0);
        }
        evictAt = end;
    }

    // Apart from the empty polls, which would make its calls look too rare to inline.
    private boolean offerBatch(Link.Reader reader) throws IOException {
        // A frame that was waited for goes alone: looking behind it may cost a cache miss, and the writer gets a lead.
        int left = caughtUp ? 1 : MAX_BATCH_FRAMES;
        caughtUp = false;
        int indexBefore = index;
        int takenBefore = takenOfFrame;
        int frames;
        do {
            frames = offer(reader, left);
            left -= frames;
        } while (frames > 0 && left > 0 && !isRoomDue() && hasFrame());
        return index != indexBefore || takenOfFrame != takenBefore;
    }

    /** Offers the next frame, with those like it that follow, and returns how many the reader took whole. */
    private int offer(Link.Reader reader, int limit) throws IOException {
        long header = memory.getLong(start + index);
        int length = (int) header;
        if (length <= 0 || length > ringBytes - Ring.ALIGNMENT - Ring.HEADER_BYTES - index) {
            wrap(length);
            return hasFrame() ? offer(reader, limit) : 0;
        }
        int span = Ring.span(length);
        int at = start + index + Ring.HEADER_BYTES;
        int frames = takenOfFrame > 0 ? 0 : reader.readAlike(memory, at, length, span, countAlike(header, span, limit));
        if (frames == 0) {
            takenOfFrame += reader.read(memory, at + takenOfFrame, length - takenOfFrame);
            if (takenOfFrame < length) {
                return 0;
            }
            takenOfFrame = 0;
            frames = 1;
        }
        index += frames * span;
        if (span < MIN_EVICTED_FRAME_BYTES) {
            evictAt = index;
        }
        return frames;
    }

    private int countAlike(long header, int span, int limit) {
        ByteBuffer ring = memory;
        int lastAt = start + Math.min(ringBytes - Ring.ALIGNMENT - span, roomDueAt);
        int count = 1;
        for (int at = start + index + span; count < limit && at <= lastAt && ring.getLong(at) == header; at += span) {
            count++;
        }
        VarHandle.acquireFence(); // One serves all the headers.
        return count;
    }

    private void wrap(int length) throws ProtocolException {

        if (length != Ring.WRAP || index == 0) {
            throw new ProtocolException("the ring holds a frame of " + length + " bytes, which cannot be");
        }

        index = 0;
        evictAt = 0;
        lap = Ring.lapAfter(lap);
        lapPosition += ringBytes;
        roomDueAt -= ringBytes;
    }

    long position() {
        return lapPosition + index;
    }

    boolean isRoomDue() {
        return index >= roomDueAt;
    }

    void returnRoom() {
        int stepBytes = ringBytes / ROOM_RETURNS_PER_LAP;
        roomDueAt = index + stepBytes;
        evictAt = Math.max(evictAt, index - stepBytes / 2); // The latest bytes are kept, for an idle moment.
        Segment.LONGS.setVolatile(memory, readPositionAt, lapPosition + evictAt);
    }
}
