package dev.weft.tests.udp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.Lab;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The kernel's own loss, queues and MTUs, between network namespaces. With {@code -Dweft.udp.full=true} it moves the
 * amounts behind the figures in {@code docs/udp.md}, and runs TCP over the same loss.
 */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NetworkTest {
    private static final boolean FULL = Lab.MEASURES;
    private static final long MIB = 1 << 20;

    private Lab lab;

    @BeforeEach
    void build() throws IOException, InterruptedException {
        lab = new Lab();
    }

    @AfterEach
    void dismantle() {
        if (lab != null) {
            lab.close();
        }
    }

    /** Runs flows from a to b until one has moved this much, and returns the MB/s of each. */
    private double[] flow(String label, List<String> options, String host, long bytes, String providers)
            throws IOException, InterruptedException {
        String arguments = " " + host + " " + bytes + " " + providers;
        Process receiver = lab.b.java(options, Flows.class, ("receive" + arguments).split(" "));
        Process sender = lab.a.java(options, Flows.class, ("send" + arguments).split(" "));
        CompletableFuture.anyOf(receiver.onExit(), sender.onExit()).join();
        if (!receiver.waitFor(10, TimeUnit.SECONDS)) {
            throw new AssertionError("the sender ended first: " + Lab.finish(sender));
        }
        double[] report = Arrays.stream(Lab.finish(receiver).split(" "))
                .mapToDouble(Double::parseDouble)
                .toArray();
        sender.destroyForcibly().waitFor();
        double[] rates = Arrays.stream(report)
                .skip(1)
                .map(moved -> moved / report[0] / 1e6)
                .toArray();
        List<String> shown = new ArrayList<>();
        Arrays.stream(rates).forEach(rate -> shown.add(String.format(Locale.ROOT, "%.1f", rate)));
        System.out.println(label + ", " + providers + ": " + String.join(" and ", shown) + " MB/s");
        return rates;
    }

    private void useTcp(String algorithm) throws IOException, InterruptedException {
        lab.a.shell("ip route change default via 10.77.1.2 congctl " + algorithm);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5})
    void everythingArrivesIntactUnderLoss(int percent) throws IOException, InterruptedException {
        lab.router.shell("nft 'add table inet lab; add chain inet lab loss { type filter hook forward priority 0; };"
                + " add rule inet lab loss numgen random mod 100 < " + percent + " counter drop'");
        flow(percent + "% loss", List.of(), Lab.B_IPV4, (FULL ? 1024 : 16) * MIB, "udp");
        assertThat(lab.router.shell("nft list ruleset")).containsPattern("counter packets [1-9][0-9]+ ");
        for (String algorithm : FULL ? List.of("cubic", "bbr") : List.<String>of()) {
            useTcp(algorithm);
            flow(percent + "% loss, " + algorithm, List.of(), Lab.B_IPV4, 128 * MIB / percent / percent, "sockets");
        }
    }

    // The limit is on the router: TCP holds back from a queue on its own host, and would lose for that reason.
    @ParameterizedTest
    @ValueSource(strings = {"udp udp", "udp sockets"})
    void flowsShareARateLimitedLink(String providers) throws IOException, InterruptedException {
        lab.router.shell("tc qdisc add dev to_b root tbf rate 40mbit burst 16k latency 20ms");
        for (String algorithm : FULL && providers.contains("sockets") ? List.of("cubic", "bbr") : List.of("cubic")) {
            useTcp(algorithm);
            double[] rates = flow("40 Mbit/s, " + algorithm, List.of(), Lab.B_IPV4, (FULL ? 48 : 12) * MIB, providers);
            double secondShare = rates[1] / (rates[0] + rates[1]);
            assertThat(secondShare).isBetween(0.2, providers.contains("sockets") ? 0.95 : 0.8);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "-Dweft.udp.io=native, " + Lab.B_IPV4,
        "-Dweft.udp.io=native, " + Lab.B_IPV6,
        "-Dweft.udp.io=nio, " + Lab.B_IPV4,
        "-Dwildcard=::, " + Lab.B_IPV4
    })
    void aNarrowPathIsCrossedWithoutFragments(String option, String host) throws IOException, InterruptedException {
        lab.router.shell("ip link set to_b mtu 1300");
        lab.b.shell("ip link set eth mtu 1300");
        flow("path MTU 1300, " + option, List.of(option), host, 4 * MIB, "udp");
        assertThat(lab.a.fragments() + lab.router.fragments() + lab.b.fragments())
                .isZero();
    }

    /** The kernel refuses to cut a send into datagrams that it would have to fragment. A slow link fills the socket. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ip route replace local 127.0.0.1 dev lo table local mtu lock 600",
                "tc qdisc add dev lo root tbf rate 20mbit burst 128k limit 10m"
            })
    void gatheredDatagramsArriveOnceOverANarrowOrSlowLink(String hindrance) throws IOException, InterruptedException {
        lab.a.shell(hindrance);
        assertThat(Lab.finish(lab.a.java(List.of("-Dweft.udp.socket.buffer=64k"), Bursts.class)))
                .isEqualTo("done");
    }

    @Test
    void multicastReachesTheMembersAlone() throws IOException, InterruptedException {
        assertThat(Lab.finish(lab.a.java(List.of(), Members.class))).isEqualTo("done");
    }
}
