package dev.weft.examples.sort;

import java.util.List;

/**
 * The problem classes. Their sizes, the generator of the keys and the probes' values are those that NASA Ames Research
 * Center publishes with the NAS Parallel Benchmarks 3.4 (https://www.nas.nasa.gov/software/npb.html).
 */
enum Problem {
    S(
            1 << 16,
            1 << 11,
            new Probe(48_427, 0, 1, 0),
            new Probe(17_148, 18, 1, 0),
            new Probe(23_627, 346, 1, 0),
            new Probe(62_548, 64_917, -1, 0),
            new Probe(4_431, 65_463, -1, 0)),
    W(
            1 << 20,
            1 << 16,
            new Probe(357_773, 1_249, 1, 2),
            new Probe(934_767, 11_698, 1, 2),
            new Probe(875_723, 1_039_987, -1, 0),
            new Probe(898_999, 1_043_896, -1, 0),
            new Probe(404_505, 1_048_018, -1, 0)),
    A(
            1 << 23,
            1 << 19,
            new Probe(2_112_377, 104, 1, 1),
            new Probe(662_041, 17_523, 1, 1),
            new Probe(5_336_171, 123_928, 1, 1),
            new Probe(3_642_833, 8_288_932, -1, 1),
            new Probe(4_250_760, 8_388_264, -1, 1));

    static final int ITERATIONS = 10;

    /** The generator is x(k + 1) = 5^13 x(k) mod 2^46. A long's product keeps those low bits. */
    private static final long MULTIPLIER = 1_220_703_125;

    private static final long SEED = 314_159_265;
    private static final long MODULUS = 1L << 46;
    private static final int DRAWS_PER_KEY = 4;

    /** The key at an index, and how many keys are smaller. That moves by a step with each iteration. */
    record Probe(int index, int smaller, int step, int atIteration) {
        int smallerIn(int iteration) {
            return smaller + step * (iteration - atIteration);
        }
    }

    final int keys;

    /** Every key is below it. */
    final int bound;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<Probe> probes;

    Problem(int keys, int bound, Probe... probes) {
        this.keys = keys;
        this.bound = bound;
        this.probes = List.of(probes);
    }

    /** A stretch of the sequence of keys. Each is the mean of four uniform numbers, scaled to the bound. */
    int[] generate(int first, int count) {
        long x = SEED;
        long power = MULTIPLIER;
        for (long skipped = (long) DRAWS_PER_KEY * first; skipped > 0; skipped /= 2, power *= power) {
            x *= skipped % 2 == 1 ? power : 1;
        }
        int[] stretch = new int[count];
        for (int i = 0; i < count; i++) {
            long sum = 0;
            for (int draw = 0; draw < DRAWS_PER_KEY; draw++) {
                x = (x * MULTIPLIER) & (MODULUS - 1);
                sum += x;
            }
            stretch[i] = (int) (sum / (DRAWS_PER_KEY * MODULUS / bound));
        }
        return stretch;
    }
}
