package dev.weft.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.futures.FutureEndpoint;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two hosts, with interfaces that lead nowhere beside the one that does, find each other with hints that name none. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InterfaceChoiceTest {
    /** Each of these sorts before {@code eth}. */
    private static final String DEAD_ENDS = """
            ip link add name docker0 type veth peer name autoconf
            ip link add name backup type veth peer name bare
            ip address add 172.17.0.1/16 dev docker0
            ip address add 169.254.7.7/16 dev autoconf
            ip address add 192.168.77.1/24 dev backup
            for nic in docker0 autoconf backup bare; do ip link set $nic up; done
            for nic in docker0 autoconf backup bare; do
              until ip link show $nic | grep -q 'state UP'; do sleep 0.05; done
            done
            """;

    @AutoClose
    private Lab lab;

    @TempDir
    private Path directory;

    @BeforeEach
    void build() throws IOException, InterruptedException {
        lab = new Lab();
        onBoth(DEAD_ENDS);
    }

    @Test
    void theDefaultRoutesInterfaceIsTaken() throws Exception {
        assertThat(exchange())
                .containsExactly(
                        "sockets://10.77.2.1:7400 saw sockets://10.77.1.1:7400",
                        "udp://10.77.2.1:7400 saw udp://10.77.1.1:7400");
    }

    @Test
    void ipv6BeatsIpv4ThatLeadsNowhere() throws Exception {
        onBoth("ip -4 address flush dev eth");
        assertExchangeOverIpv6();
    }

    @Test
    void aHostWithNoIpv4AtAllWorks() throws Exception {
        onBoth("for nic in lo eth docker0 autoconf backup; do ip -4 address flush dev $nic; done");
        assertExchangeOverIpv6();
    }

    private void assertExchangeOverIpv6() throws Exception {
        assertThat(exchange())
                .containsExactly(
                        "sockets://[fd77:2::1]:7400 saw sockets://[fd77:1::1]:7400",
                        "udp://[fd77:2::1]:7400 saw udp://[fd77:1::1]:7400");
    }

    private void onBoth(String script) throws IOException, InterruptedException {
        lab.a.shell(script);
        lab.b.shell(script);
    }

    /** The server's name has an address of each family, whichever the hosts have. */
    private List<String> exchange() throws IOException, InterruptedException {
        Path hosts = Files.writeString(directory.resolve("hosts"), Lab.B_IPV4 + " b\n" + Lab.B_IPV6 + " b\n");
        List<String> options = List.of("-Djdk.net.hosts.file=" + hosts, "-Dweft.port.range=7400");
        Process server = lab.b.java(options, End.class, "serve");
        String answers = Lab.finish(lab.a.java(options, End.class, "ask"));
        Lab.finish(server);
        return answers.lines().toList();
    }

    static final class End {
        private End() {}

        // The hosts share /dev/shm, which must not carry the messages.
        public static void main(String[] args) throws InterruptedException {
            for (String providers : List.of("^shm", "udp")) {
                try (FutureEndpoint endpoint =
                        FutureEndpoint.open(Hints.of(EndpointType.RDM).provider(providers))) {
                    var calls = endpoint.withTimeout(Duration.ofSeconds(60)).blocking();
                    ByteBuffer inbox = ByteBuffer.allocate(256);
                    if (args[0].equals("serve")) {
                        var client = calls.receive(inbox).peer();
                        calls.send(client, UTF_8.encode(endpoint.address() + " saw " + client.address()));
                    } else {
                        calls.send(endpoint.peer(new Address(endpoint.address().scheme(), "b", 7400)), inbox);
                        int length = calls.receive(inbox).length();
                        System.out.println(UTF_8.decode(inbox.limit(length)));
                    }
                }
            }
        }
    }
}
