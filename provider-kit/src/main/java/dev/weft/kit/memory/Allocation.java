package dev.weft.kit.memory;

import dev.weft.FabricException;
import dev.weft.kit.link.SharedFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * The memory of a new region.
 *
 * @param memory its bytes
 * @param shared its file, if peers on this host can map it
 */
public record Allocation(Windows memory, @Nullable SharedBlock shared) {
    /** Larger regions are mapped, since direct buffers count against a JVM limit that only a flag can raise. */
    private static final int MAX_DIRECT_BYTES = 1 << 20;

    private static final int BYTES_KEPT_FOR_LINKS = 16 << 20;
    private static final int CACHE_LINE_BYTES = 64;
    private static final long MAX_BYTES = 1L << 46;

    /** Small atomics use the enclosing word, so the last word is whole. */
    static long padded(long sizeBytes) {
        return (sizeBytes + 7) & ~7L;
    }

    /** Zeros: in a shared file if there is one to be had that leaves room for links, and else private. */
    public static Allocation ofZeros(long sizeBytes, int rights, @Nullable SharedFiles files) throws IOException {
        if (sizeBytes < 0 || sizeBytes > MAX_BYTES) {
            throw new IllegalArgumentException(
                    "a region cannot have " + sizeBytes + " bytes: the range is 0 to " + MAX_BYTES);
        }
        SharedBlock shared = files == null ? null : tryShared(files, sizeBytes, rights);
        if (shared != null) {
            return new Allocation(shared.memory(), shared);
        }
        if (sizeBytes > MAX_DIRECT_BYTES) {
            return new Allocation(mapAnonymous(sizeBytes), null);
        }
        ByteBuffer buffer = ByteBuffer.allocateDirect((int) sizeBytes + 2 * CACHE_LINE_BYTES)
                .alignedSlice(CACHE_LINE_BYTES);
        return new Allocation(Windows.of(buffer.order(ByteOrder.LITTLE_ENDIAN), (int) sizeBytes), null);
    }

    private static @Nullable SharedBlock tryShared(SharedFiles files, long sizeBytes, int rights) {
        try {
            long freeBytes = files.freeBytes();
            return sizeBytes <= Math.min(freeBytes / 2, freeBytes - BYTES_KEPT_FOR_LINKS)
                    ? SharedBlock.create(files, sizeBytes, rights)
                    : null;
        } catch (IOException | FabricException e) {
            return null; // Sharing only saves time: peers reach a private region by frames.
        }
    }

    // Java has no anonymous mapping. A private one of a file that is all hole is the same: no byte ever reaches the
    // file.
    private static Windows mapAnonymous(long sizeBytes) throws IOException {
        Path hole = Files.createTempFile("weft-region", null);
        try (FileChannel file = FileChannel.open(
                hole, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            return Windows.map(file, FileChannel.MapMode.PRIVATE, 0, sizeBytes, padded(sizeBytes));
        }
    }

    /** A user's buffer, from position to limit. */
    public static Allocation ofBuffer(ByteBuffer buffer, int rights) {
        if (buffer.isReadOnly() && (rights & Rights.WRITE) != 0) {
            throw new IllegalArgumentException("peers cannot write to a read-only buffer");
        }
        return new Allocation(Windows.of(buffer.slice().order(buffer.order()), buffer.remaining()), null);
    }

    /** A user's file. */
    public static Allocation ofFile(Path path, int rights) throws IOException {
        boolean writable = (rights & Rights.WRITE) != 0;
        long sizeBytes = Files.size(path);
        if (!Files.isRegularFile(path)) {
            throw new IOException("it is not a regular file");
        }
        try (FileChannel file = Windows.open(path, writable)) {

            return new Allocation(Windows.map(file, Windows.mode(writable), 0, sizeBytes, sizeBytes), null);
        }
    }
}
