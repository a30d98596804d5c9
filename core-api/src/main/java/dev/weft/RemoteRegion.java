package dev.weft;

import java.nio.ByteBuffer;

/**
 * A peer's handle to a {@link MemoryRegion}. Whoever holds it has the region's access, so {@link #toString()} leaves the
 * key out. The bytes of {@link #toBytes()} are stable: every later release reads them.
 *
 * @param key the region's key
 * @param sizeBytes the region's size, for the holder's information; the target does the checking
 * @param base what the fabric adds to an offset: 0, except that a raw verbs connection takes virtual addresses
 */
public record RemoteRegion(long key, long sizeBytes, long base) {
    /** The length of the byte form: a version byte of 1, then the key, the size and the base, big-endian. */
    public static final int BYTES = 25;

    private static final byte VERSION = 1;

    /** Checks the size. */
    public RemoteRegion {
        if (sizeBytes < 0) {
            throw new IllegalArgumentException("a region cannot have " + sizeBytes + " bytes");
        }
    }

    /** A handle whose offsets are the fabric's. */
    public RemoteRegion(long key, long sizeBytes) {
        this(key, sizeBytes, 0);
    }

    /**
     * Reads the byte form.
     *
     * @throws IllegalArgumentException if the bytes are not one
     */
    public static RemoteRegion fromBytes(byte[] bytes) {
        if (bytes.length > 0 && bytes[0] != VERSION) {
            throw new IllegalArgumentException(
                    "a region handle of version " + (bytes[0] & 0xff) + "; this release reads " + VERSION);
        }
        if (bytes.length != BYTES) {
            throw new IllegalArgumentException("a region handle has " + BYTES + " bytes, not " + bytes.length);
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new RemoteRegion(in.getLong(1), in.getLong(9), in.getLong(17));
    }

    /** The byte form, to send to peers. */
    public byte[] toBytes() {
        return ByteBuffer.allocate(BYTES)
                .put(VERSION)
                .putLong(key)
                .putLong(sizeBytes)
                .putLong(base)
                .array();
    }

    @Override
    public String toString() {
        return "RemoteRegion[" + sizeBytes + " bytes]";
    }
}
