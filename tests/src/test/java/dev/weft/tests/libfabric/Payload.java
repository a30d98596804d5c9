package dev.weft.tests.libfabric;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The bytes that both ends can make from a seed, and the hash by which the C peer reports what it holds. */
final class Payload {
    private Payload() {}

    static ByteBuffer of(long seed, int length) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(length);
        for (int i = 0; i < length; i++) {
            bytes.put(i, (byte) (seed * 7 + i + i / 251));
        }
        return bytes;
    }

    static byte[] joined(ByteBuffer... pieces) {
        ByteBuffer all = ByteBuffer.allocate(
                Arrays.stream(pieces).mapToInt(ByteBuffer::remaining).sum());
        Arrays.stream(pieces).forEach(piece -> all.put(piece.duplicate()));
        return all.array();
    }

    static int hash(ByteBuffer... pieces) {
        return Arrays.hashCode(joined(pieces));
    }

    /** What the C peer prints when a receive or a read has brought these bytes. */
    static String arrived(ByteBuffer... pieces) {
        return "done length=" + joined(pieces).length + " hash=" + hash(pieces);
    }
}
