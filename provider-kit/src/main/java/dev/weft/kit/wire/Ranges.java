package dev.weft.kit.wire;

import dev.weft.Rma;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** The pieces of a target's memory that one operation touches. Mutable, and reused. */
public final class Ranges {
    private final long[] words = new long[3 * Rma.MAX_RANGES];
    private int count;

    /** Forgets all ranges. */
    public void clear() {
        count = 0;
    }

    /** Appends a range. A negative offset stands for one that is too large. */
    public void add(long key, long offset, int length) {
        words[3 * count] = key;
        words[3 * count + 1] = offset;
        words[3 * count + 2] = length;
        count++;
    }

    /** Becomes a copy. */
    public void set(Ranges other) {
        count = other.count;
        System.arraycopy(other.words, 0, words, 0, 3 * count);
    }

    /** How many there are. */
    public int count() {
        return count;
    }

    /** The key of a range. */
    public long key(int index) {
        return words[3 * index];
    }

    /** The offset of a range. */
    public long offset(int index) {
        return words[3 * index + 1];
    }

    /** The length of a range. */
    public int length(int index) {
        return (int) words[3 * index + 2];
    }

    /** The sum of the lengths. */
    public long totalBytes() {
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += length(i);
        }
        return total;
    }

    /** The first range with this key, or -1. */
    public int indexOf(long key) {
        for (int i = 0; i < count; i++) {
            if (key(i) == key) {
                return i;
            }
        }
        return -1;
    }

    /** Both wires write a range as three words: offset, length and key. Returns the offset after the last. */
    int encode(ByteBuffer out, int offset) {
        for (int i = 0; i < count; i++) {
            out.putLong(offset + 24 * i, offset(i))
                    .putLong(offset + 24 * i + 8, length(i))
                    .putLong(offset + 24 * i + 16, key(i));
        }
        return offset + 24 * count;
    }

    void decode(ByteBuffer in, int offset, int ranges) throws ProtocolException {
        clear();
        for (int at = offset; count < ranges; at += 24) {
            add(in.getLong(at + 16), in.getLong(at), Frame.checkedLength(in.getLong(at + 8)));
        }
        Frame.checkedLength(totalBytes());
    }
}
