package dev.weft.kit.memory;

import dev.weft.MemoryRegion;
import dev.weft.kit.link.Mappings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Memory of a {@code long} size: one buffer, or from 2 GiB up, a buffer for each GiB. */
public final class Windows {
    private static final int WINDOW_BITS = Integer.numberOfTrailingZeros(MemoryRegion.WINDOW_BYTES);
    private static final int ONE_WINDOW_BITS = 31;

    private final ByteBuffer[] buffers;
    private final ByteBuffer first;
    private final long sizeBytes;
    private final int windowBits;

    private Windows(ByteBuffer[] buffers, long sizeBytes) {
        this.buffers = buffers;
        first = buffers[0];
        this.sizeBytes = sizeBytes;
        windowBits = bitsFor(sizeBytes);
    }

    private static int bitsFor(long sizeBytes) {
        return sizeBytes > Integer.MAX_VALUE ? WINDOW_BITS : ONE_WINDOW_BITS;
    }

    /** The start of a buffer that nobody else holds. Its byte order is that of atomics. */
    static Windows of(ByteBuffer buffer, int sizeBytes) {
        return new Windows(new ByteBuffer[] {buffer}, sizeBytes);
    }

    static FileChannel open(Path path, boolean writable) throws IOException {
        return writable
                ? FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)
                : FileChannel.open(path);
    }

    static FileChannel.MapMode mode(boolean writable) {
        return writable ? FileChannel.MapMode.READ_WRITE : FileChannel.MapMode.READ_ONLY;
    }

    /** Maps {@code sizeBytes}, and the padding after them that the file has, up to {@code mappedBytes}. */
    static Windows map(FileChannel file, FileChannel.MapMode mode, long position, long sizeBytes, long mappedBytes)
            throws IOException {
        int bits = bitsFor(sizeBytes);
        ByteBuffer[] buffers = new ByteBuffer[Math.toIntExact(Math.max(sizeBytes - 1, 0) >> bits) + 1];
        for (int i = 0; i < buffers.length; i++) {
            long start = (long) i << bits;
            long length = Math.min(mappedBytes - start, Math.min(1L << bits, Integer.MAX_VALUE));
            buffers[i] = Mappings.map(file, mode, position + start, length);
        }
        return new Windows(buffers, sizeBytes);
    }

    /** The buffers, in order. One may go on beyond the size, with padding. */
    public List<ByteBuffer> all() {
        return List.of(buffers);
    }

    /** The size. */
    public long sizeBytes() {
        return sizeBytes;
    }

    /** Whether the range lies within. */
    public boolean contains(long offset, int length) {
        return offset >= 0 && length <= sizeBytes - offset;
    }

    /** The buffer that holds the byte at this offset. */
    public ByteBuffer window(long offset) {
        return windowBits == ONE_WINDOW_BITS ? first : buffers[windowNumber(offset)];
    }

    /** That byte's index in its buffer. */
    public int index(long offset) {
        return (int) (windowBits == ONE_WINDOW_BITS ? offset : offset - ((long) windowNumber(offset) << WINDOW_BITS));
    }

    private int windowNumber(long offset) {
        return (int) Math.min(offset >> WINDOW_BITS, buffers.length - 1);
    }

    /** Whether the range lies in one buffer. */
    public boolean isContiguous(long offset, int length) {
        return length <= window(offset).capacity() - index(offset);
    }

    /** Sets the cursor to a range. */
    public void aim(Cursor cursor, long offset, int length) {
        if (isContiguous(offset, length)) {
            cursor.set(window(offset), index(offset), length);
        } else {
            cursor.clear();
            appendTo(cursor, offset, length);
        }
    }

    /** Appends a range to the cursor's run. */
    public void appendTo(Cursor cursor, long offset, int length) {
        for (int done = 0; done < length; ) {
            ByteBuffer window = window(offset + done);
            int index = index(offset + done);
            int step = Math.min(length - done, window.capacity() - index);
            cursor.append(window, index, step);
            done += step;
        }
    }
}
