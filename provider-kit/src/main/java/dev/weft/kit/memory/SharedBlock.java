package dev.weft.kit.memory;

import static java.util.Objects.requireNonNull;

import dev.weft.Status;
import dev.weft.kit.link.Mappings;
import dev.weft.kit.link.SharedFiles;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.CloseHelper;

/**
 * A region's file that peers on this host map. A page with the generation comes first; it is 0 once the region is
 * closed. The file is never truncated, so a mapping stays safe to touch.
 */
public final class SharedBlock {
    /** The most bytes in a {@link #describe description}. */
    public static final int MAX_DESCRIPTION_BYTES = 256;

    private static final int HEADER_BYTES = 4096;
    private static final int FIXED_DESCRIPTION_BYTES = 17;
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final Path path;
    private final long generation;
    private final int rights;
    private final ByteBuffer header;
    private final Windows memory;

    private SharedBlock(Path path, long generation, int rights, long sizeBytes, boolean writable) throws IOException {
        this.path = path;
        this.generation = generation;
        this.rights = rights;
        var mode = Windows.mode(writable);
        try (FileChannel file = Windows.open(path, writable)) {
            if (sizeBytes < 0 || sizeBytes > Files.size(path) || Files.size(path) != fileBytes(sizeBytes)) {
                throw new IOException(path + " is not a region of " + sizeBytes + " bytes");
            }
            header = Mappings.map(file, mode, 0, HEADER_BYTES);
            memory = Windows.map(file, mode, HEADER_BYTES, sizeBytes, Allocation.padded(sizeBytes));
        }
    }

    private static long fileBytes(long sizeBytes) {
        return HEADER_BYTES + Allocation.padded(sizeBytes);
    }

    static SharedBlock create(SharedFiles files, long sizeBytes, int rights) throws IOException {
        Path path = files.create(fileBytes(sizeBytes));
        try {
            SharedBlock block =
                    new SharedBlock(path, ThreadLocalRandom.current().nextLong() | 1, rights, sizeBytes, true);
            LONGS.setVolatile(block.header, 0, block.generation);
            return block;
        } catch (IOException e) {
            Files.delete(path);
            throw e;
        }
    }

    /** Maps a peer's region from its description, with no more than the rights that it grants. */
    public static SharedBlock open(SharedFiles files, ByteBuffer description, int length) throws IOException {
        if (length <= FIXED_DESCRIPTION_BYTES) {
            throw new ProtocolException("a region's description is too short");
        }
        String name = StandardCharsets.UTF_8
                .decode(description.slice(FIXED_DESCRIPTION_BYTES, length - FIXED_DESCRIPTION_BYTES))
                .toString();
        int rights = description.get(16);
        return new SharedBlock(
                files.find(name), description.getLong(0), rights, description.getLong(8), (rights & Rights.WRITE) != 0);
    }

    /** Writes what {@link #open} reads, and returns its length. */
    public int describe(ByteBuffer out) {
        byte[] name = requireNonNull(path.getFileName()).toString().getBytes(StandardCharsets.UTF_8);
        out.putLong(0, generation)
                .putLong(8, memory.sizeBytes())
                .put(16, (byte) rights)
                .put(FIXED_DESCRIPTION_BYTES, name);
        return FIXED_DESCRIPTION_BYTES + name.length;
    }

    /** The region's bytes. */
    public Windows memory() {
        return memory;
    }

    /** Whether the region is open and grants this access to this range. */
    public boolean allows(int needed, long offset, int length) {
        return Rights.check(memory, rights, needed, offset, length) == Status.OK && isOpen();
    }

    /** Orders an access before all later ones, and tells whether the region stayed open for it. */
    public Status finishAccess() {
        VarHandle.releaseFence();
        VarHandle.acquireFence();
        return verdict();
    }

    /** As {@link #finishAccess}. A write has not happened while it is still in the processor's store buffer. */
    public Status finishWrite() {
        VarHandle.fullFence();
        return verdict();
    }

    // Volatile, since a plain read could pass the write of an atomic.
    private Status verdict() {
        return (long) LONGS.getVolatile(header, 0) == generation ? Status.OK : Status.REGION_CLOSED;
    }

    /** Whether the owner has not closed the region. */
    public boolean isOpen() {
        // A plain read and a fence cost half of what a read through the handle does.
        boolean open = header.getLong(0) == generation;
        VarHandle.acquireFence();
        return open;
    }

    /** Closes the region for all who map it. */
    public void revoke() {
        LONGS.setVolatile(header, 0, 0L);
        CloseHelper.quietClose(() -> Files.deleteIfExists(path));
    }
}
