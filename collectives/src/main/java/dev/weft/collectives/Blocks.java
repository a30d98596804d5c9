package dev.weft.collectives;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;

/** Where each rank's block lies in a buffer, in bytes from the buffer's position. Immutable. */
public abstract sealed class Blocks {
    private final int count;

    private Blocks(int count) {
        this.count = count;
    }

    /** Blocks of these lengths, back to back. */
    public static Blocks of(int... lengths) {
        int[] offsets = new int[lengths.length];
        for (int rank = 1; rank < lengths.length; rank++) {
            offsets[rank] = offsets[rank - 1] + lengths[rank - 1];
        }
        return at(offsets, lengths);
    }

    /** Blocks anywhere, in any order. Those that are filled must not overlap. */
    public static Blocks at(int[] offsets, int[] lengths) {
        return new Listed(offsets.clone(), lengths.clone());
    }

    /** Blocks of one length, a stride apart, and cut off at the end. */
    static Blocks strided(int count, int strideBytes, int lengthBytes, int endBytes) {
        return new Strided(count, strideBytes, lengthBytes, endBytes);
    }

    static Blocks equal(int count, int lengthBytes) {
        return strided(count, lengthBytes, lengthBytes, count * lengthBytes);
    }

    /** Nearly equal blocks of whole elements. */
    static Blocks dividing(int count, int totalBytes, int elementBytes) {
        int lengthBytes = -Math.floorDiv(-(totalBytes / elementBytes), count) * elementBytes;
        return strided(count, lengthBytes, lengthBytes, totalBytes);
    }

    /** How many blocks there are. */
    public final int count() {
        return count;
    }

    /** Where a rank's block starts. */
    public abstract int offset(int rank);

    /** The length of a rank's block. */
    public abstract int length(int rank);

    /** The fewest bytes that a buffer needs for them. */
    public final int extentBytes() {
        int extent = 0;
        for (int rank = 0; rank < count; rank++) {
            extent = Math.max(extent, offset(rank) + length(rank));
        }
        return extent;
    }

    /** The sum of the lengths of some blocks, going round from the last to the first. */
    final long bytes(int firstRank, int blocks) {
        long sum = 0;
        for (int i = 0; i < blocks; i++) {
            sum += length((firstRank + i) % count);
        }
        return sum;
    }

    @Override
    public final boolean equals(Object other) {
        return other instanceof Blocks blocks && Arrays.equals(bounds(), blocks.bounds());
    }

    @Override
    public final int hashCode() {
        return Arrays.hashCode(bounds());
    }

    private int[] bounds() {
        return IntStream.range(0, count)
                .flatMap(rank -> IntStream.of(offset(rank), length(rank)))
                .toArray();
    }

    @Override
    public final String toString() {
        return IntStream.range(0, count)
                .mapToObj(rank -> length(rank) + " at " + offset(rank))
                .toList()
                .toString();
    }

    private static final class Listed extends Blocks {
        private final int[] offsets;
        private final int[] lengths;

        Listed(int[] offsets, int[] lengths) {
            super(lengths.length);
            if (offsets.length != lengths.length) {
                throw new IllegalArgumentException(offsets.length + " offsets, but " + lengths.length + " lengths");
            }
            for (int rank = 0; rank < lengths.length; rank++) {
                if ((offsets[rank] | lengths[rank] | (offsets[rank] + lengths[rank])) < 0) {
                    throw new IllegalArgumentException("no buffer has rank " + rank + "'s block of " + lengths[rank]
                            + " bytes at " + offsets[rank]);
                }
            }
            this.offsets = offsets;
            this.lengths = lengths;
        }

        @Override
        public int offset(int rank) {
            return offsets[rank];
        }

        @Override
        public int length(int rank) {
            return lengths[rank];
        }
    }

    private static final class Strided extends Blocks {
        private final int strideBytes;
        private final int lengthBytes;
        private final int endBytes;

        Strided(int count, int strideBytes, int lengthBytes, int endBytes) {
            super(count);
            this.strideBytes = strideBytes;
            this.lengthBytes = lengthBytes;
            this.endBytes = endBytes;
        }

        @Override
        public int offset(int rank) {
            return (int) Math.min((long) Objects.checkIndex(rank, count()) * strideBytes, endBytes);
        }

        @Override
        public int length(int rank) {
            return Math.min(lengthBytes, endBytes - offset(rank));
        }
    }
}
