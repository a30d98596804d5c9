package dev.weft.benchmarks.tables;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Looks for a size at which a stream moves far fewer bytes a second than at a smaller one. */
final class Cliffs {
    static final double MIN_RATIO = 0.7;

    /** Sizes above which the engine or a link does something else: inject, TLS record, piece, eager, buffer, chunk, turn. */
    private static final int[] THRESHOLDS = {256, 16_000, 32 << 10, 64 << 10, 128 << 10, 512 << 10, 1 << 20};

    private static final int[] BETWEEN = {
        0, 1, 13, 100, 1000, 3001, 9001, 50_021, 300_007, 3_000_017, 30_000_001, 1 << 30
    };
    private static final int MAX_CACHED_BYTES = 256 << 10;
    private static final double SECONDS = 0.1;

    /** The rate at the larger size, as a share of that at the smaller. */
    record Drop(int smallerBytes, int largerBytes, double ratio) {}

    private final Medium medium;
    private final Map<Integer, Double> copyRates = new HashMap<>();

    Cliffs(Medium medium) {
        this.medium = medium;
    }

    /** Sweeps once, and times the worst pair again in turn, since a drift of the machine looks like a cliff. */
    Outcome search() {
        List<Integer> sizes = IntStream.concat(
                        IntStream.of(BETWEEN),
                        IntStream.of(THRESHOLDS).flatMap(bytes -> IntStream.of(bytes, bytes + 1)))
                .sorted()
                .boxed()
                .toList();
        List<Double> rates = rates(sizes);
        for (int i = 0; i < sizes.size(); i++) {
            System.err.println(medium + " " + sizes.get(i) + " B: " + Table.figure(rates.get(i), "MB/s"));
        }
        List<Drop> drops = drops(sizes, rates, this::copyRate);
        Drop worst = drops.stream()
                .limit(3)
                .filter(drop -> drop.ratio() < MIN_RATIO)
                .map(this::retime)
                .min(Comparator.comparingDouble(Drop::ratio))
                .orElse(drops.getFirst());
        return new Outcome(
                Table.figure(worst.ratio()) + " × at " + worst.largerBytes() + " B, against " + worst.smallerBytes()
                        + " B",
                worst.ratio() >= MIN_RATIO);
    }

    /** Each size's worst drop from a smaller one, the worst first. What a plain copy loses to the caches is forgiven. */
    static List<Drop> drops(List<Integer> sizes, List<Double> rates, IntToDoubleFunction copyRate) {
        return IntStream.range(0, sizes.size())
                .boxed()
                .flatMap(larger -> IntStream.range(0, larger)
                        .filter(smaller -> sizes.get(smaller) > 0)
                        .mapToObj(smaller -> {
                            double caches = Math.min(
                                    1,
                                    copyRate.applyAsDouble(sizes.get(larger))
                                            / copyRate.applyAsDouble(sizes.get(smaller)));
                            return new Drop(
                                    sizes.get(smaller),
                                    sizes.get(larger),
                                    rates.get(larger) / rates.get(smaller) / caches);
                        })
                        .min(Comparator.comparingDouble(Drop::ratio))
                        .stream())
                .sorted(Comparator.comparingDouble(Drop::ratio))
                .toList();
    }

    private Drop retime(Drop suspect) {
        List<Integer> pair = List.of(suspect.smallerBytes(), suspect.largerBytes());
        List<Double> rates =
                rates(IntStream.range(0, 6).mapToObj(i -> pair.get(i % 2)).toList());
        double ratio = Table.median(IntStream.of(0, 2, 4)
                .mapToDouble(i -> drops(pair, rates.subList(i, i + 2), this::copyRate)
                        .getFirst()
                        .ratio()));
        return new Drop(suspect.smallerBytes(), suspect.largerBytes(), ratio);
    }

    private List<Double> rates(List<Integer> sizes) {
        List<Double> usec = Weft.PLAIN.time(
                sizes.stream().map(bytes -> new Row(medium, "stream", bytes)).toList(), SECONDS);
        return IntStream.range(0, sizes.size())
                .mapToObj(i -> sizes.get(i) / usec.get(i))
                .toList();
    }

    /** The best bytes a nanosecond of one thread's copies. */
    private double copyRate(int size) {
        return copyRates.computeIfAbsent(Math.max(size, MAX_CACHED_BYTES), bytes -> {
            ByteBuffer from = ByteBuffer.allocateDirect(bytes);
            ByteBuffer to = ByteBuffer.allocateDirect(bytes);
            long bestNs = Long.MAX_VALUE;
            for (long copied = 0; copied < 2L << 30; copied += bytes) {
                long startNs = System.nanoTime();
                to.put(0, from, 0, bytes);
                bestNs = Math.min(bestNs, System.nanoTime() - startNs);
            }
            return (double) bytes / bestNs;
        });
    }
}
