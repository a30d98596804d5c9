package dev.weft.tests;

import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.CompletionQueue;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.Fabric;
import dev.weft.Options;
import dev.weft.Peer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Endpoints that come and go by the thousand. That takes minutes on a slow machine, and each step has its own limit. */
@Timeout(900)
abstract class ChurnCases extends FaultCases {
    private static final int CLIENTS_PER_FABRIC = 10;
    private static final int CLIENTS_AT_ONCE = 2;

    private final int rounds;
    private final int roundsPerKill;
    private final int clients;
    private final AtomicInteger departures = new AtomicInteger();

    ChurnCases(Subject subject) {
        super(subject);
        int percent =
                Integer.getInteger("weft.churn.percent", Effort.THOROUGH || subject.equals(Subject.SOCKETS) ? 100 : 5);
        rounds = 10 * percent;
        roundsPerKill = 4 * percent;
        clients = 100 * percent;
    }

    private Child contender() throws IOException {
        return children.start(subject.command(Contender.class, 1));
    }

    private void open(Child contender, List<Address> addresses) {
        contender.tell(addresses.toArray());
        contender.ask(rig, "awaitDepartures", 0);
    }

    @Test
    @Rule({"5.2", "6.8", "2.2"})
    void bothSidesSendFirstAtOnceAThousandTimesAmongRestarts() throws Exception {
        Random random = new Random(1);
        Child far = contender();
        List<Address> addresses =
                List.of(subject.lastingAddress(rig), Address.parse(far.nextLine(rig)), subject.lastingAddress(rig));
        open(far, addresses);
        try (Contender near = new Contender(subject, 0, addresses);
                Contender lasting = new Contender(subject, 2, addresses)) {
            for (int round = 1; round <= rounds; round++) {
                int number = round;
                Rig.Task third = rig.start(() -> lasting.exchange(number));
                far.tell("exchange", round);
                near.exchange(round);
                far.nextLine(rig);
                third.join();

                int choice = round % roundsPerKill == 0 && subject.addressOutlivesProcess() ? -1 : random.nextInt(5);
                boolean nearGoes = choice >= 2;
                boolean farGoes = choice <= 2;
                if (choice < 0) {
                    far.kill();
                    far = contender();
                    far.nextLine(rig);
                    open(far, addresses);
                } else {
                    far.tell(farGoes ? "restart" : "awaitDepartures", 1);
                }
                if (nearGoes) {
                    near.restart();
                } else {
                    near.awaitDepartures(1);
                }
                lasting.awaitDepartures(nearGoes && farGoes ? 2 : 1);
                if (choice >= 0) {
                    far.nextLine(rig);
                }
            }
        }
    }

    /** What a short-lived client sends. */
    static ByteBuffer visit(int number) {
        return payload(number, number % 100 == 0 ? LARGE : number % 10 == 0 ? 60_000 : SMALL)
                .putInt(0, number);
    }

    /** Each client sends, sees the completion and closes at once. Some leave without a goodbye. */
    private void visit(Address server, int first, int count) throws InterruptedException {
        for (int next = first; next < first + count; ) {
            try (Fabric fabric = rig.info.openFabric()) {
                Domain domain = fabric.openDomain();
                CompletionQueue completions = domain.openCompletionQueue();
                EndpointOptions options = EndpointOptions.of(completions);
                do {
                    // From one IP address, the connections in TIME_WAIT would use up the ports.
                    Endpoint client = domain.openEndpoint(
                            subject.isLoopback() ? options.bind(subject.lastingAddress(rig)) : options);
                    Peer peer = client.peers().insert(server);
                    ByteBuffer message = visit(next);
                    boolean rude = next % 17 == 0;
                    Op send = new Op(rig);
                    client.send(
                            peer,
                            message,
                            0,
                            message.limit(),
                            0,
                            rude ? Options.DELIVERY_COMPLETE : Options.NONE,
                            send);
                    while (!send.isDone()) {
                        completions.await(completion -> send.complete(Op.Result.copyOf(completion)), Rig.FOR_EVER);
                    }
                    send.ok();
                    if (rude) {
                        client.peers().remove(peer);
                    }
                    client.close();
                    departures.incrementAndGet();
                } while (++next % CLIENTS_PER_FABRIC != 0 && next < first + count);
            }
        }
    }

    private void serve(Child server, Address address, int count) {
        int share = count / CLIENTS_AT_ONCE;
        server.tell("serve", count);
        List<Rig.Task> visitors = IntStream.range(0, CLIENTS_AT_ONCE)
                .mapToObj(i -> rig.start(() -> visit(address, i * share, share)))
                .toList();
        // Patience is for one client, so that it finds a hang and does not judge the machine's speed.
        while (!visitors.stream().allMatch(Rig.Task::isDone)) {
            int before = departures.get();
            rig.until(
                    "the next client to leave",
                    () -> departures.get() > before || visitors.stream().allMatch(Rig.Task::isDone));
        }
        visitors.forEach(Rig.Task::join);
        assertThat(server.nextLine(rig)).as("the visits that arrived").isEqualTo("" + count);
    }

    @Test
    @Rule({"6.3", "5.3", "5.7"})
    void tenThousandClientsThatSendAndLeaveAllArriveAndLeaveNothingBehind() throws IOException {
        // By default a collection may leave dead objects in place, which would count as live.
        Child server = children.actor(subject, "-Xmx32m", "-XX:MaxDirectMemorySize=2m", "-XX:MarkSweepDeadRatio=0");
        Address address = Actor.addressOf(rig, server);
        // Enough to fill what has a fixed size, such as udp's cache of addresses and the pages of PSM's rings.
        serve(server, address, (subject.kernelKeepsLinks() ? Math.min(clients, 1000) : 1000) + 100);
        Census before = settledCensus(server, address);
        long ownFiles = Census.countSharedFiles();
        IntStream.range(0, 10).forEach(batch -> serve(server, address, clients / 10));
        assertThat(Census.of(rig, server).sharedKib())
                .as("KiB of shared memory")
                .isLessThan(before.sharedKib() + 4096);
        Census last = settledCensus(server, address);

        assertThat(last)
                .usingRecursiveComparison()
                .comparingOnlyFields("descriptors", "threads", "sharedFiles", "sharedKib")
                .isEqualTo(before);
        assertThat(last.heapKib()).as("KiB of heap").isLessThan(before.heapKib() + 400);
        assertThat(last.bufferKib()).as("KiB of buffers").isLessThan(before.bufferKib() + 400);
        // The cases that run beside this one have a few files of their own.
        assertThat(Census.countSharedFiles()).as("the clients' files").isLessThan(ownFiles + 100);
    }

    /** The next client after a collection has the server forget the peers that it collected. */
    private Census settledCensus(Child server, Address address) {
        Census.of(rig, server);
        serve(server, address, CLIENTS_AT_ONCE);
        return rig.await("the last connections to end", () -> {
            Census first = Census.of(rig, server);
            Census second = Census.of(rig, server);
            return first.descriptors() == second.descriptors() ? second : null;
        });
    }
}
