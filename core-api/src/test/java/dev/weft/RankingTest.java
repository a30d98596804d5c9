package dev.weft;

import static dev.weft.Capability.ATOMIC;
import static dev.weft.Capability.LOCAL_COMM;
import static dev.weft.Capability.REMOTE_COMM;
import static dev.weft.Capability.RMA;
import static dev.weft.Capability.TAGGED;
import static dev.weft.Device.Kind.EMULATED_RDMA;
import static dev.weft.Device.Kind.KERNEL_DATAGRAM;
import static dev.weft.Device.Kind.KERNEL_STREAM;
import static dev.weft.Device.Kind.NATIVE_FABRIC;
import static dev.weft.Device.Kind.SECOND_INTERFACE;
import static dev.weft.Device.Kind.SHARED_MEMORY;
import static dev.weft.Device.Role.BRIDGE_OR_LINK_LOCAL;
import static dev.weft.Device.Role.DEFAULT_ROUTE;
import static dev.weft.Device.Role.LOOPBACK;
import static dev.weft.Device.Role.ORDINARY;
import static dev.weft.Device.Role.ROUTED_TO_DESTINATION;
import static dev.weft.FakeProvider.discover;
import static dev.weft.FakeProvider.offering;
import static dev.weft.FakeProvider.on;
import static dev.weft.FakeProvider.order;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** In each step's test the loser is better by every later step, so that the test also pins the steps' order. */
class RankingTest {
    private static final Hints RDM = Hints.of(EndpointType.RDM);
    private static final Provider SHM =
            offering("shm", on("shm").kind(SHARED_MEMORY).can(LOCAL_COMM, TAGGED));
    private static final Provider SOCKETS = offering("sockets", on("eth0"));

    @Test
    void psmBeatsVerbsOnAQLogicCard() {
        Provider verbs = offering(
                "verbs", on("qib0").kind(SECOND_INTERFACE).can(REMOTE_COMM, RMA).natively(RMA));
        Provider psm = offering("psm", on("qib0").kind(NATIVE_FABRIC).can(REMOTE_COMM, RMA));
        assertThat(order(discover(RDM.require(RMA), verbs, psm))).containsExactly("psm/qib0", "verbs/qib0");
    }

    @Test
    void realRdmaBeatsTcp() {
        Provider sockets = offering("sockets", on("eth0").role(DEFAULT_ROUTE).speed(400_000));
        Provider verbs = offering("verbs", on("mlx5_0").kind(NATIVE_FABRIC));
        assertThat(order(discover(RDM, sockets, verbs))).containsExactly("verbs/mlx5_0", "sockets/eth0");
    }

    @Test
    void tcpBeatsReliableUdpAndSoftRoce() {
        Provider udp = offering("udp", on("eth0").kind(KERNEL_DATAGRAM));
        Provider verbs = offering("verbs", on("rxe0").kind(EMULATED_RDMA));
        assertThat(order(discover(RDM, verbs, udp, SOCKETS))).containsExactly("sockets/eth0", "udp/eth0", "verbs/rxe0");
    }

    @Test
    void aSlowEthernetBeatsAFastContainerBridge() {
        Provider sockets = offering(
                "sockets",
                on("docker0").role(BRIDGE_OR_LINK_LOCAL).speed(10_000),
                on("eth0").speed(100));
        assertThat(order(discover(RDM, sockets))).containsExactly("sockets/eth0", "sockets/docker0");
    }

    @Test
    void reachComesFirst() {
        assertWins(discover(RDM.prefer(TAGGED), SHM, SOCKETS), "sockets/eth0", "reach: other hosts against this host");
    }

    @Test
    void reachDoesNotCountWhenOnlyLocalCommIsAskedFor() {
        assertWins(discover(RDM.require(LOCAL_COMM), SOCKETS, SHM), "shm/shm", "class: shared memory");
        assertWins(discover(RDM.prefer(LOCAL_COMM), SOCKETS, SHM), "shm/shm", "class: shared memory");
        assertWins(discover(RDM.require(LOCAL_COMM).prefer(REMOTE_COMM), SHM, SOCKETS), "sockets/eth0", "reach");
    }

    @Test
    void preferredCapabilitiesComeBeforeClass() {
        Provider fast = offering(
                "a", on("ib0").kind(NATIVE_FABRIC).can(REMOTE_COMM, RMA).natively(RMA));
        Provider rich = offering("b", on("eth0").can(REMOTE_COMM, RMA, ATOMIC));
        assertWins(discover(RDM.prefer(RMA, ATOMIC), fast, rich), "b/eth0", "preferred capabilities: 2 against 1");
    }

    @Test
    void classesRankInTheDocumentedOrder() {
        Provider all = offering(
                "p",
                on("a").kind(EMULATED_RDMA),
                on("b").kind(KERNEL_DATAGRAM),
                on("c").kind(KERNEL_STREAM),
                on("d").kind(SECOND_INTERFACE),
                on("e").kind(NATIVE_FABRIC),
                on("f").kind(SHARED_MEMORY));
        assertThat(order(discover(RDM, all))).containsExactly("p/f", "p/e", "p/d", "p/c", "p/b", "p/a");
    }

    @Test
    void onlyNativeCapabilitiesThatWereAskedForCount() {
        Provider other = offering(
                "a", on("x").role(DEFAULT_ROUTE).can(RMA, TAGGED, ATOMIC).natively(TAGGED, ATOMIC));
        Provider asked = offering("b", on("y").can(RMA).natively(RMA));
        assertWins(discover(RDM.require(RMA), other, asked), "b/y", "native capabilities: 1 against 0");
    }

    @Test
    void rolesRankInTheDocumentedOrderBeforeSpeed() {
        Provider all = offering(
                "p",
                on("a").role(LOOPBACK).speed(5),
                on("b").role(BRIDGE_OR_LINK_LOCAL).speed(4),
                on("c").role(ORDINARY).speed(3),
                on("d").role(DEFAULT_ROUTE).speed(2),
                on("e").role(ROUTED_TO_DESTINATION).speed(1));
        assertThat(order(discover(RDM, all))).containsExactly("p/e", "p/d", "p/c", "p/b", "p/a");
    }

    @Test
    void speedComesBeforeName() {
        assertWins(
                discover(RDM, offering("a", on("x").speed(100)), offering("b", on("y").speed(25_000))),
                "b/y",
                "link speed in Mb/s: 25000 against 100");
    }

    @Test
    void theOrderDoesNotDependOnTheOrderOfLoading() {
        List<Provider> providers = new ArrayList<>(
                List.of(offering("c", on("x")), offering("a", on("y"), on("x")), offering("b", on("x"))));
        Random random = new Random(7);
        for (int round = 0; round < 10; round++) {
            Collections.shuffle(providers, random);
            assertThat(order(Fabrics.discover(RDM, providers))).containsExactly("a/x", "a/y", "b/x", "c/x");
        }
    }

    @Test
    void eachInfoSaysWhyItStandsWhereItDoes() {
        List<Info> infos = discover(RDM, SHM, SOCKETS).infos();
        assertThat(infos).extracting(Info::rank).containsExactly(1, 2);
        assertThat(infos.get(1).reason())
                .startsWith("behind sockets RDM on eth0")
                .contains("by reach");
        assertThat(infos.get(1).hints()).isEqualTo(RDM);
        assertThat(discover(RDM, SHM).best().reason()).isEqualTo("the only offer that meets the hints");
    }

    private static void assertWins(Discovery discovery, String winner, String criterion) {
        assertThat(order(discovery)).hasSize(2).startsWith(winner);
        assertThat(discovery.best().reason()).startsWith("ahead of ").contains("by " + criterion);
    }
}
