package dev.weft.shm;

import dev.weft.FabricException;
import dev.weft.kit.link.Mappings;
import dev.weft.kit.link.SharedFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The file that the two ends of a link map: a page of control words, then a ring each way. docs/wire.md has the layout.
 *
 * <p>Java cannot unmap a file, and a program that allocates nothing may never collect the mapping. So the end that
 * leaves last empties the file, which frees its memory at once.
 */
final class Segment {
    /** Two of these and the control page, for every dial of 16 processes that all dial at once, fit in 64 MiB. */
    static final int SMALL_RING_BYTES = 120 * 1024;

    /** A lap this long has left the reader's own cache, where the writer would have to fetch it: 20% on a 4 KiB stream. */
    private static final int LARGE_RING_BYTES = 1024 * 1024;

    private static final long PLENTY_BYTES = 1L << 30;

    private static final long MAGIC = 0x4d48535f54464557L; // "WEFT_SHM"
    private static final int VERSION = 1;
    private static final int CONTROL_BYTES = 4096;
    private static final int VERSION_AT = 8;
    private static final int RING_BYTES_AT = 12;
    private static final int LEAVERS_AT = 16;

    /** Processors fetch cache lines in pairs, so words that different ends write lie this far apart. */
    private static final int WORD_SPACING = 128;

    static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    final ByteBuffer memory;
    final int ringBytes;
    private final Path path;
    private final RandomAccessFile file;

    private Segment(Path path, int newRingBytes) throws IOException {
        this.path = path;
        // RandomAccessFile would make anew a file that is gone.
        long fileBytes = Files.size(path);
        file = new RandomAccessFile(path.toFile(), "rw");
        try {
            if (fileBytes < CONTROL_BYTES || fileBytes > Integer.MAX_VALUE || file.length() != fileBytes) {
                throw new IOException(path + " has gone");
            }
            memory = Mappings.map(file.getChannel(), FileChannel.MapMode.READ_WRITE, 0, fileBytes);
            if (newRingBytes > 0) {
                memory.putLong(0, MAGIC).putInt(VERSION_AT, VERSION).putInt(RING_BYTES_AT, newRingBytes);
            }
            ringBytes = memory.getInt(RING_BYTES_AT);
            if (memory.getLong(0) != MAGIC
                    || memory.getInt(VERSION_AT) != VERSION
                    || ringBytes < SMALL_RING_BYTES
                    || ringBytes % WORD_SPACING != 0
                    || fileBytes != fileBytes(ringBytes)) {
                throw new FabricException("the peer's shared memory has layout " + memory.getInt(VERSION_AT)
                        + ", and this release has layout " + VERSION);
            }
        } catch (IOException | RuntimeException e) {
            file.close();
            Files.deleteIfExists(path);
            throw e;
        }
    }

    private static long fileBytes(int ringBytes) {
        return CONTROL_BYTES + 2L * ringBytes;
    }

    static Segment create(SharedFiles files) throws IOException {
        int ringBytes = files.freeBytes() >= PLENTY_BYTES ? LARGE_RING_BYTES : SMALL_RING_BYTES;
        return new Segment(files.create(fileBytes(ringBytes)), ringBytes);
    }

    /** Maps the dialler's file, and deletes its name: from now on the file goes with the two processes. */
    static Segment join(Path path) throws IOException {
        Segment segment = new Segment(path, 0);
        segment.unlink();
        return segment;
    }

    String name() {
        return String.valueOf(path.getFileName());
    }

    /** Where the ring that this side writes starts. The dialler is side 0. */
    int ringAt(int side) {
        return CONTROL_BYTES + side * ringBytes;
    }

    /** The word in which this side publishes how far it has read. */
    static int readPositionAt(int side) {
        return (1 + side) * WORD_SPACING;
    }

    /** The word in which this side says what it wants to be woken for. */
    static int wakeRequestAt(int side) {
        return (3 + side) * WORD_SPACING;
    }

    private void unlink() {
        path.toFile().delete();
    }

    /** Whether the other end has closed. */
    boolean isDeserted() {
        return (long) LONGS.getVolatile(memory, LEAVERS_AT) > 0;
    }

    /** Never touch the memory after this. */
    void leave(boolean peerIsGone) {
        unlink();
        try (file) {
            if ((long) LONGS.getAndAdd(memory, LEAVERS_AT, 1L) > 0 || peerIsGone) {
                file.setLength(0);
            }
        } catch (IOException e) {
            // The memory then goes when the mapping is collected.
        }
    }
}
