package dev.weft.tests;

import java.nio.ByteBuffer;
import java.util.Random;
import java.util.stream.IntStream;

/** Bytes that a seed determines, so that either side can check them. */
final class Payloads {
    /** Fits an inject and a datagram. */
    static final int SMALL = 48;

    /** Beyond the eager limit, and no multiple of a chunk. */
    static final int LARGE = 300_001;

    private static final byte[] NOISE = new byte[1_000_003];

    static {
        new Random(0).nextBytes(NOISE);
    }

    private Payloads() {}

    static ByteBuffer payload(int seed, int length) {
        return fill(blank(length), seed);
    }

    static ByteBuffer blank(int length) {
        return ByteBuffer.allocate(length);
    }

    /** Writes the seed's bytes from position to limit. */
    static ByteBuffer fill(ByteBuffer buffer, int seed) {
        int from = Math.floorMod(seed * 7919L, NOISE.length);
        for (int at = buffer.position(); at < buffer.limit(); from = 0) {
            int count = Math.min(buffer.limit() - at, NOISE.length - from);
            buffer.put(at, NOISE, from, count);
            at += count;
        }
        return buffer;
    }

    static ByteBuffer copy(ByteBuffer buffer) {
        return blank(buffer.remaining()).put(buffer.duplicate()).flip();
    }

    /** Views of the buffer, split at these indices. */
    static ByteBuffer[] split(ByteBuffer buffer, int... cuts) {
        return IntStream.rangeClosed(0, cuts.length)
                .mapToObj(i -> buffer.duplicate()
                        .limit(i == cuts.length ? buffer.limit() : cuts[i])
                        .position(i == 0 ? 0 : cuts[i - 1]))
                .toArray(ByteBuffer[]::new);
    }

    /** Sizes on both sides of each power of two, and below it by as much as a header may take. */
    static int[] sizesUpTo(int max) {
        IntStream nearPowers = IntStream.rangeClosed(5, 17)
                .flatMap(power -> IntStream.of(-64, -32, -16, -8, -1, 0, 1).map(step -> (1 << power) + step));
        return IntStream.concat(nearPowers, IntStream.of(0, 1, 2, 3, 7, 9, (1 << 18) + 1, (3 << 20) + 5))
                .filter(size -> size >= 0 && size <= max)
                .sorted()
                .distinct()
                .toArray();
    }

    static void assertSameBytes(ByteBuffer actual, ByteBuffer expected) {
        int at = actual.mismatch(expected);
        if (at >= 0) {
            throw new AssertionError(actual.remaining() + " bytes differ from the " + expected.remaining()
                    + " expected, first at index " + at);
        }
    }
}
