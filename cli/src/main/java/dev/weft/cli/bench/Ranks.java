package dev.weft.cli.bench;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.Hints;
import dev.weft.cli.Payloads;
import dev.weft.cli.ToolException;
import dev.weft.collectives.Group;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;

/** Times collectives among the ranks of a job. Rank 0 measures and prints, and the others follow its orders. */
@SuppressWarnings("EnumOrdinal") // All ranks are the same release.
final class Ranks {
    /** An order is a sum of vectors of these fields, to which the followers add only their compilers' time. */
    private enum Field {
        NUMBER,
        TEST,
        SIZE,
        CHECKED,
        ROUNDS,
        COMPILE_MS
    }

    private final Group group;
    private final ByteBuffer order =
            Payloads.pageAligned(Field.values().length * Double.BYTES).order(ByteOrder.nativeOrder());
    private int lastNumber;

    private Ranks(Group group) {
        this.group = group;
    }

    static void run(Hints hints, List<Job> jobs, Timing.Plan plan, Report report) throws InterruptedException {
        try (var job = dev.weft.collectives.Job.join(hints)) {
            Group group = job.group();
            Ranks ranks = new Ranks(group);
            if (group.rank() == 0) {
                Pin.run(0, group.size(), report::note, () -> ranks.lead(jobs, plan, report));
            } else {
                Pin.run(group.rank(), group.size(), note -> {}, ranks::follow);
            }
        }
    }

    private void lead(List<Job> jobs, Timing.Plan plan, Report report) {
        if (group.size() == 1) {
            report.note("this is a job of one rank: start it as in mpiexec -n 2 fi_bench ...");
        }
        Timing timing = new Timing(group.addresses().getFirst().scheme(), Leading::new, plan, report);
        for (Job job : jobs) {
            Result result = timing.measure(job);
            List<String> routes = IntStream.range(0, group.size())
                    .boxed()
                    .flatMap(rank -> group.route(rank).stream())
                    .distinct()
                    .toList();
            report.add(result, routes.isEmpty() ? "none" : String.join("+", routes), group.size());
        }
        agree(); // No rounds: the end.
    }

    private void follow() {
        agree();
        while (get(Field.ROUNDS) > 0) {
            long number = get(Field.NUMBER);
            Job job = new Job(Test.values()[(int) get(Field.TEST)], (int) get(Field.SIZE), get(Field.CHECKED) != 0);
            CollectiveWorkload workload = new CollectiveWorkload(group, job);
            while (get(Field.NUMBER) == number) {
                follow(workload, get(Field.ROUNDS));
                agree();
            }
        }
    }

    private static void follow(CollectiveWorkload workload, long rounds) {
        for (long left = rounds; left > 0; left--) {
            workload.round();
        }
    }

    /** Sums the ranks' fields, which are given in their order. */
    private void agree(long... fields) {
        for (Field field : Field.values()) {
            long value = field.ordinal() < fields.length ? fields[field.ordinal()] : 0;
            order.putDouble(
                    field.ordinal() * Double.BYTES, (double) (field == Field.COMPILE_MS ? Timing.compileMs() : value));
        }
        try {
            group.allreduce(order, order, AtomicOp.SUM, DataType.DOUBLE);
        } catch (InterruptedException e) {
            throw new ToolException("interrupted", e);
        }
    }

    private long get(Field field) {
        return (long) order.getDouble(field.ordinal() * Double.BYTES);
    }

    private final class Leading implements Timing.Rounds {
        private final int number = ++lastNumber;
        private final Job job;
        private final CollectiveWorkload workload;

        Leading(Job job) {
            this.job = job;
            workload = new CollectiveWorkload(group, job);
        }

        @Override
        public long announce(long rounds) {
            agree(number, job.test().ordinal(), job.size(), job.checked() ? 1 : 0, rounds);
            return get(Field.COMPILE_MS);
        }

        @Override
        public void lead() {
            workload.round();
        }

        @Override
        public int operationsPerRound() {
            return 1;
        }
    }
}
