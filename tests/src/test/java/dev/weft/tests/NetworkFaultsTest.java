package dev.weft.tests;

import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.weft.Address;
import dev.weft.Options;
import dev.weft.Progress;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a router can do to the IP providers. Each case runs in a process on the first host of a {@link Lab}. */
@Timeout(300)
class NetworkFaultsTest {
    @ParameterizedTest
    @Execution(CONCURRENT)
    @CsvSource({"partition, sockets", "partition, udp", "nat, sockets", "nat, udp"})
    @Rule({"6.5", "6.7", "6.8", "5.3"})
    void thePromisesHold(String scenario, String provider) throws IOException, InterruptedException {
        try (Lab lab = new Lab();
                Children children = new Children();
                Rig rig = Subject.SOCKETS.rig()) {
            lab.a.shell("ip address add 10.77.1.3/24 dev eth");
            Subject subject = new Subject(provider, "eth", provider);
            children.start(lab.a.inside(Child.java(Scenario.class, scenario, subject, lab.router.pid(), lab.b.pid())))
                    .succeeds(rig);
        }
    }

    /** Arguments: the scenario, the subject, and the processes that hold the router and the other host. */
    static final class Scenario extends SilentPathCase {
        private final long router;
        private final long otherHost;

        private Scenario(String[] args) {
            super(Subject.parse(args[1]));
            router = Long.parseLong(args[2]);
            otherHost = Long.parseLong(args[3]);
        }

        public static void main(String[] args) throws IOException, InterruptedException {
            Scenario scenario = new Scenario(args);
            try {
                if (args[0].equals("nat")) {
                    scenario.twoClientsBehindOneAddressAreTwoPeers();
                } else {
                    scenario.aSilentPathFailsOperationsAndWorksAgain();
                }
            } finally {
                scenario.children.close();
            }
            Runtime.getRuntime().halt(0); // Closing would only linger for the peers that have just been killed.
        }

        private void nft(String rules) throws IOException, InterruptedException {
            Lab.finish(new ProcessBuilder(Lab.inside(router, List.of("nft", rules)))
                    .redirectErrorStream(true)
                    .start());
        }

        @Override
        Child remoteActor(Progress progress) throws IOException {
            return children.start(Lab.inside(otherHost, Actor.command(subject, timeoutOption(Rig.FOR_EVER), progress)));
        }

        @Override
        void cut() throws IOException, InterruptedException {
            nft("add table inet lab; add chain inet lab cut { type filter hook forward priority 0; policy drop; }");
        }

        @Override
        void mend() throws IOException, InterruptedException {
            nft("delete table inet lab");
        }

        private Side client(String host, Address server) {
            return rig.dial(server, options -> options.bind(new Address(server.scheme(), host, 7400)));
        }

        private String nameAt(Child server, Side client) {
            client.send(blank(SMALL), Options.DELIVERY_COMPLETE).ok();
            return server.ask(rig, "source");
        }

        private void twoClientsBehindOneAddressAreTwoPeers() throws IOException, InterruptedException {
            nft("add table ip lab; add chain ip lab out { type nat hook postrouting priority 100; };"
                    + " add rule ip lab out oifname to_b masquerade");
            Child server = remoteActor(Progress.AUTO);
            Address address = Actor.addressOf(rig, server);
            List<Side> clients = List.of(client("10.77.1.1", address), client("10.77.1.3", address));
            List<String> names =
                    clients.stream().map(client -> nameAt(server, client)).toList();
            assertThat(names).doesNotHaveDuplicates().allMatch(name -> name.contains("//10.77.2.2:"));
            for (int i = 0; i < 4; i++) {
                Actor.exchange(clients.get(i % 2), server);
            }
            clients.forEach(Side::assertNoEvent);
            assertThat(server.ask(rig, "events")).isEqualTo("[]");

            // A client that connects anew is the peer that it was.
            for (Side client : clients) {
                client.endpoint().peers().remove(client.peer());
                assertThat(nameAt(server, client)).isEqualTo(names.get(clients.indexOf(client)));
            }
        }
    }
}
