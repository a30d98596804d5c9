package dev.weft.kit.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;

/** A place in a range of one buffer or a run of several. It never changes a user's position or limit. Reused. */
public final class Cursor {
    /** A buffer of no bytes. */
    public static final ByteBuffer EMPTY = ByteBuffer.allocateDirect(0);

    private static final Piece[] NO_PIECES = {};

    /** Every pooled record has a cursor, so one keeps no more than this from a long run. */
    private static final int MAX_SPARE_PIECES = 16;

    private ByteBuffer buffer = EMPTY;
    private int offset;
    private int pieceBytes;
    private int remaining;
    private Piece[] pieces = NO_PIECES;
    private int pieceCount;
    private int nextPiece;

    private static final class Piece {
        ByteBuffer buffer = EMPTY;
        int offset;
        int length;
    }

    /**
     * The sum of the buffers' remaining bytes.
     *
     * @throws IllegalArgumentException if it is too large for one operation
     */
    public static int totalBytes(ByteBuffer[] buffers) {
        long total = 0;
        for (ByteBuffer buffer : buffers) {
            total += buffer.remaining();
        }
        if (total > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "the buffers hold " + total + " bytes, and one operation at most " + Integer.MAX_VALUE);
        }
        return (int) total;
    }

    /** Copies between buffers, even if a user has lowered a limit since the range was checked. */
    public static void copy(ByteBuffer from, int fromOffset, ByteBuffer to, int toOffset, int length) {
        try {
            if (length >= Long.BYTES && length <= 2 * Long.BYTES) {
                copyTwoWords(from, fromOffset, to, toOffset, length - Long.BYTES);
            } else {
                to.put(toOffset, from, fromOffset, length);
            }
        } catch (IndexOutOfBoundsException limitWasLowered) {
            to.duplicate().clear().put(toOffset, from.duplicate().clear(), fromOffset, length);
        }
    }

    /** As {@link #copy}, from a link's little-endian buffer. */
    public static void copyIn(ByteBuffer from, int fromOffset, ByteBuffer to, int toOffset, int length) {
        if (length == Long.BYTES && toOffset <= to.limit() - Long.BYTES) {
            long word = from.getLong(fromOffset);
            to.putLong(toOffset, to.order() == ByteOrder.LITTLE_ENDIAN ? word : Long.reverseBytes(word));
        } else {
            copy(from, fromOffset, to, toOffset, length);
        }
    }

    /** As {@link #copy}, to a link's little-endian buffer, of a range that has just been checked. */
    public static void copyOut(ByteBuffer from, int fromOffset, ByteBuffer to, int toOffset, int length) {
        if (length == Long.BYTES) {
            long word = from.getLong(fromOffset);
            to.putLong(toOffset, from.order() == ByteOrder.LITTLE_ENDIAN ? word : Long.reverseBytes(word));
        } else {
            copy(from, fromOffset, to, toOffset, length);
        }
    }

    // A bulk copy has a fixed cost of several words. The two may overlap.
    private static void copyTwoWords(ByteBuffer from, int fromOffset, ByteBuffer to, int toOffset, int secondAt) {
        boolean sameOrder = from.order() == to.order();
        long first = from.getLong(fromOffset);
        if (secondAt > 0) {
            long second = from.getLong(fromOffset + secondAt);
            to.putLong(toOffset + secondAt, sameOrder ? second : Long.reverseBytes(second));
        }
        to.putLong(toOffset, sameOrder ? first : Long.reverseBytes(first));
    }

    /** Starts at a range of one buffer. */
    public void set(ByteBuffer newBuffer, int newOffset, int length) {
        buffer = newBuffer;
        offset = newOffset;
        pieceBytes = length;
        remaining = length;
        if (pieceCount > 0) {
            forgetPieces();
        }
    }

    private void forgetPieces() {
        for (int i = 0; i < pieceCount; i++) {
            pieces[i].buffer = EMPTY;
        }
        if (pieces.length > MAX_SPARE_PIECES) {
            pieces = NO_PIECES;
        }
        pieceCount = 0;
        nextPiece = 0;
    }

    /** Adds a range to a run that began with {@link #clear}, and that has not been moved along yet. */
    public void append(ByteBuffer more, int moreOffset, int length) {
        if (pieceCount == pieces.length) {
            pieces = Arrays.copyOf(pieces, Math.max(2 * pieceCount, 2));
            for (int i = pieceCount; i < pieces.length; i++) {
                pieces[i] = new Piece();
            }
        }
        Piece piece = pieces[pieceCount++];
        piece.buffer = more;
        piece.offset = moreOffset;
        piece.length = length;
        remaining += length;
        advance(0);
    }

    /** Whether one of these buffers was appended. */
    public boolean hasPieceIn(Set<ByteBuffer> buffers) {
        return Arrays.stream(pieces, 0, pieceCount).anyMatch(piece -> buffers.contains(piece.buffer));
    }

    /** Lets go of the buffers. What is filled from now on is dropped. */
    public void clear() {
        set(EMPTY, 0, 0);
    }

    /** The bytes left in all. */
    public int remaining() {
        return remaining;
    }

    /** Leaves out all but the next bytes. */
    public void limit(int bytes) {
        remaining = Math.min(remaining, bytes);
        pieceBytes = Math.min(pieceBytes, remaining);
    }

    /** The buffer of the next bytes. */
    public ByteBuffer buffer() {
        return buffer;
    }

    /** The buffer of the next bytes, as a view whose limit is out of the user's hands. */
    public ByteBuffer unlimitedBuffer() {
        return buffer.duplicate().clear();
    }

    /** The index of the next byte. */
    public int offset() {
        return offset;
    }

    /** The bytes left in this buffer. */
    public int pieceBytes() {
        return pieceBytes;
    }

    /** Moves on by at most {@link #pieceBytes()}. */
    public void advance(int bytes) {
        offset += bytes;
        pieceBytes -= bytes;
        remaining -= bytes;
        while (pieceBytes == 0 && remaining > 0) {
            Piece next = pieces[nextPiece++];
            buffer = next.buffer;
            offset = next.offset;
            pieceBytes = Math.min(next.length, remaining);
        }
    }

    /** Moves on by at most {@link #remaining()}. */
    public void skip(int bytes) {
        for (int left = bytes; left > 0; ) {
            int step = Math.min(left, pieceBytes);
            advance(step);
            left -= step;
        }
    }

    /** Copies bytes in, and drops those that do not fit. */
    public void fill(ByteBuffer from, int fromOffset, int length) {
        if (length <= pieceBytes) {
            copy(from, fromOffset, buffer, offset, length);
            advance(length);
            return;
        }
        for (int done = 0; done < length && remaining > 0; ) {
            int step = Math.min(length - done, pieceBytes);
            copy(from, fromOffset + done, buffer, offset, step);
            advance(step);
            done += step;
        }
    }

    /** Copies at most {@link #remaining()} bytes out. */
    public void drain(ByteBuffer to, int toOffset, int length) {
        Objects.checkFromToIndex(0, length, remaining);
        for (int done = 0; done < length; ) {
            int step = Math.min(length - done, pieceBytes);
            copy(buffer, offset, to, toOffset + done, step);
            advance(step);
            done += step;
        }
    }

    /** Copies all that is left to another cursor, which drops what does not fit. */
    public void drain(Cursor to) {
        while (remaining > 0) {
            to.fill(buffer, offset, pieceBytes);
            advance(pieceBytes);
        }
    }
}
