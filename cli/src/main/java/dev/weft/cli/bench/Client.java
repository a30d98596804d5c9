package dev.weft.cli.bench;

import dev.weft.RemoteRegion;
import dev.weft.cli.bench.Orders.Order;
import dev.weft.cli.bench.Orders.Ready;
import java.util.List;

/** The measuring side of two processes. */
final class Client {
    private final Side side;
    private final Orders orders;
    private int lastNumber;

    private Client(Side side) {
        this.side = side;
        orders = new Orders(side.talk());
    }

    static void run(String provider, Side side, List<Job> jobs, Timing.Plan plan, Report report) {
        Client client = new Client(side);
        Timing timing = new Timing(provider, job -> client.new Leading(job), plan, report);
        for (Job job : jobs) {
            report.add(timing.measure(job), side.talk().peer().route().orElse("none"), 2);
        }
        client.orders.end();
    }

    private final class Leading implements Timing.Rounds {
        private final int number = ++lastNumber;
        private final Job job;
        private final List<Workload> workloads;
        private final Workload workload;
        private RemoteRegion region = new RemoteRegion(0, 0);

        Leading(Job job) {
            this.job = job;
            workloads = side.setUp(job);
            workload = workloads.getFirst();
        }

        @Override
        public long announce(long rounds) {
            Ready ready = orders.place(new Order(number, job, rounds));
            if (!region.equals(ready.region())) {
                region = ready.region();
            }
            side.startOthers(workloads, other -> {
                for (long left = rounds; left > 0; left--) {
                    other.lead(region);
                }
            });
            return ready.compileMs();
        }

        @Override
        public void lead() {
            workload.lead(region);
        }

        @Override
        public void finish() {
            side.awaitOthers();
        }

        @Override
        public int operationsPerRound() {
            return workloads.size() * workload.operationsPerRound();
        }
    }
}
