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
    /** The length of the byte form: a version byte of 2, then the key, the size and the base, big-endian. */
    public static final int BYTES = 25;

    private static final byte VERSION = 2;

    /** Version 1 has no base. */
    private static final int VERSION_1_BYTES = 17;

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
        int version = bytes.length > 0 ? bytes[0] : VERSION;
        if (version != 1 && version != VERSION) {
            throw new IllegalArgumentException(
                    "a region handle of version " + (bytes[0] & 0xff) + "; this release reads 1 and " + VERSION);
        }
        int expected = version == 1 ? VERSION_1_BYTES : BYTES;
        if (bytes.length != expected) {
            throw new IllegalArgumentException("a region handle has " + expected + " bytes, not " + bytes.length);
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new RemoteRegion(in.getLong(1), in.getLong(9), version == 1 ? 0 : in.getLong(17));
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
