package dev.weft.cli.bench;

import dev.weft.RemoteRegion;
import dev.weft.cli.Conversation;
import dev.weft.cli.bench.Orders.Order;
import dev.weft.cli.bench.Orders.Ready;
import java.util.List;

/** The measuring side of two processes. */
final class Client {
    private final Conversation talk;
    private final Orders orders;
    private int lastNumber;

    private Client(Conversation talk) {
        this.talk = talk;
        orders = new Orders(talk);
    }

    static void run(String provider, Conversation talk, List<Job> jobs, long meanNs, Report report) {
        Client client = new Client(talk);
        Timing timing = new Timing(provider, job -> client.new Leading(job), meanNs, report);
        for (Job job : jobs) {
            report.add(timing.measure(job), talk.peer().route().orElse("none"), 2);
        }
        client.orders.end();
    }

    private final class Leading implements Timing.Rounds {
        private final int number = ++lastNumber;
        private final Job job;
        private final Workload workload;
        private RemoteRegion region = new RemoteRegion(0, 0);

        Leading(Job job) {
            this.job = job;
            workload = job.workload(talk);
        }

        @Override
        public long announce(long rounds) {
            Ready ready = orders.place(new Order(number, job, rounds));
            if (!region.equals(ready.region())) {
                region = ready.region();
            }
            return ready.compileMs();
        }

        @Override
        public void lead() {
            workload.lead(region);
        }

        @Override
        public int operationsPerRound() {
            return workload.operationsPerRound();
        }
    }
}
