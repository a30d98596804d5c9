package dev.weft.examples.sort;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.collectives.Group;
import dev.weft.collectives.Job;
import dev.weft.examples.sort.Problem.Probe;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Ranks a sequence of keys ten times, changing two keys each time, and checks the results against the published ones. */
public final class IntegerSort {
    private final Group group;
    private final Problem problem;
    private final int first;
    private final int[] keys;
    private final Ranking ranking;

    private IntegerSort(Group group, Problem problem) {
        this.group = group;
        this.problem = problem;
        first = firstKeyOf(group.rank());
        keys = problem.generate(first, firstKeyOf(group.rank() + 1) - first);
        ranking = new Ranking(group, problem.bound, keys.length);
    }

    /** Runs the given classes. It exits with 1 if one fails its verification. */
    public static void main(String[] args) throws InterruptedException {
        if (args.length == 0 || !Arrays.stream(args).allMatch(name -> name.matches("[SWAswa]"))) {
            System.err.println("usage: IntegerSort S|W|A...");
            System.exit(2);
        }
        boolean verified = true;
        try (Job job = Job.join()) {
            for (String name : args) {
                verified &= new IntegerSort(job.group(), Problem.valueOf(name.toUpperCase(Locale.ROOT))).run();
            }
        }
        System.exit(verified ? 0 : 1);
    }

    private int firstKeyOf(int member) {
        return (int) ((long) problem.keys * member / group.size());
    }

    private boolean run() throws InterruptedException {
        iterate(1); // The benchmark allows one iteration before the clock starts.
        group.barrier();
        long startNs = System.nanoTime();
        int passed = 0;
        for (int iteration = 1; iteration <= Problem.ITERATIONS; iteration++) {
            passed += iterate(iteration);
        }
        group.barrier();
        double seconds = (System.nanoTime() - startNs) / 1e9;

        passed = sum(passed);
        int probes = Problem.ITERATIONS * problem.probes.size();
        boolean sorted = isSorted();
        if (group.rank() == 0) {
            System.out.printf(
                    Locale.ROOT,
                    "class %s, ranks %d: %d of %d probes right, %s, %.3f s, %.1f million keys/s%n",
                    problem,
                    group.size(),
                    passed,
                    probes,
                    sorted ? "sorted" : "NOT SORTED",
                    seconds,
                    1e-6 * Problem.ITERATIONS * problem.keys / seconds);
        }
        return sorted && passed == probes;
    }

    /** Returns how many probes this member could judge, and found right. */
    private int iterate(int iteration) throws InterruptedException {
        set(iteration, iteration);
        set(iteration + Problem.ITERATIONS, problem.bound - iteration);
        List<Probe> probes = problem.probes;
        ByteBuffer values = Ranking.ints(probes.size());
        probes.forEach(probe -> values.putInt(holds(probe.index()) ? keys[probe.index() - first] : 0));
        group.allreduce(values.flip(), values, AtomicOp.SUM, DataType.INT32);

        ranking.rank(keys);

        int passed = 0;
        for (Probe probe : probes) {
            int value = values.getInt();
            passed += ranking.has(value) && ranking.smallerThan(value) == probe.smallerIn(iteration) ? 1 : 0;
        }
        return passed;
    }

    /** Whether all keys, put where the last ranking says, rise within each member and from one to the next. */
    private boolean isSorted() throws InterruptedException {
        int[] placed = ranking.placed();
        ByteBuffer largest = Ranking.ints(group.size());
        largest.putInt(group.rank() * Integer.BYTES, placed.length == 0 ? 0 : placed[placed.length - 1]);
        group.allgather(largest, largest);
        int previous = 0;
        for (int member = 0; member < group.rank(); member++) {
            previous = Math.max(previous, largest.getInt());
        }
        int misplaced = 0;
        for (int key : placed) {
            misplaced += key < previous ? 1 : 0;
            previous = key;
        }
        return sum(misplaced) == 0 && sum(placed.length) == problem.keys;
    }

    private int sum(int term) throws InterruptedException {
        ByteBuffer buffer = Ranking.ints(1).putInt(0, term);
        group.allreduce(buffer, buffer, AtomicOp.SUM, DataType.INT32);
        return buffer.getInt(0);
    }

    private boolean holds(int index) {
        return index >= first && index - first < keys.length;
    }

    private void set(int index, int key) {
        if (holds(index)) {
            keys[index - first] = key;
        }
    }
}
