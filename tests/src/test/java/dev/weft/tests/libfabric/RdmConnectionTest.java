package dev.weft.tests.libfabric;

import static dev.weft.EndpointType.RDM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.Endpoint;
import dev.weft.Event;
import dev.weft.FabricException;
import dev.weft.Hints;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Status;
import dev.weft.tests.Prerequisites;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How RDM endpoints of Weft and of real libfabric find, lose and refuse each other. */
class RdmConnectionTest {
    private static final Flavour RXM = Flavour.of("tcp;ofi_rxm", RDM);
    private static final String[] RXM_CAUSE_AND_REMEDY = {"ofi_rxm", "provider tcp", "provider net", "MSG endpoints"};

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void weftAnswersAClientThatItNeverInsertedAndKnowsItsName(Flavour flavour) throws Exception {
        try (WeftSide weft = new WeftSide(WeftSide.hints(RDM));
                CPeer c = new CPeer(flavour)) {
            Endpoint endpoint = weft.domain.openEndpoint(weft.options);
            c.tell("insert name=" + CPeer.nameOf(endpoint.address()));
            Peer client = Pair.checkCToWeft(c, weft, endpoint, 1, 50);
            assertThat(client.address().host()).isEqualTo("127.0.0.1");
            assertThat(client.address().toSocketAddressBytes()).isEqualTo(c.name);
            assertThat(client.route()).hasValue("sockets");
            Pair.checkWeftToC(weft, client, c, 2, 50);
            assertThat(connectionsTo(c.address())).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void libfabricAnswersOverTheConnectionThatWeftDialled(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            pair.checkAlive();
            pair.weft.until("one connection", () -> connectionsTo(pair.c.address()) == 1);
            assertThat(connectionsTo(pair.endpoint.address())).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void whenBothDialAtOnceTheRequestFromTheHigherPortWins(Flavour flavour) throws Exception {
        for (int step : new int[] {-1, 1}) {
            try (WeftSide weft = new WeftSide(WeftSide.hints(RDM));
                    CPeer c = new CPeer(flavour)) {
                Endpoint endpoint = openBeside(weft, c.address().port(), step);
                ByteBuffer buffer = ByteBuffer.allocate(8);
                endpoint.receive(buffer, "receive");
                c.tell("insert name=" + CPeer.nameOf(endpoint.address()));
                c.tell("receive id=1 length=8");

                // Weft's request waits unread while libfabric starts its own.
                c.pause();
                endpoint.send(endpoint.peers().insert(c.address()), Payload.of(1, 8), "send");
                weft.until("Weft's dial", () -> connectionsTo(c.address()) == 1);
                assertThat(weft.endsSoon("send")).isFalse();
                c.tell("send id=2 length=8");

                assertThat(c.outcome(1)).isEqualTo(Payload.arrived(Payload.of(1, 8)));
                weft.awaitOk("send");
                weft.awaitOk("receive");
                assertThat(buffer).isEqualTo(Payload.of(2, 8));
                Address lower = step < 0 ? endpoint.address() : c.address();
                Address higher = step < 0 ? c.address() : endpoint.address();
                weft.until("one connection", () -> connectionsTo(lower) == 1 && connectionsTo(higher) == 0);
                assertThat(weft.events.poll()).isNull();
            }
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void namesAndMessagesCrossOverIpv6(Flavour flavour) throws Exception {
        Address loopback = Address.parse("sockets://[::1]:0");
        Prerequisites.require(
                NetworkInterface.getByInetAddress(loopback.toSocketAddress().getAddress()) != null,
                "this test needs the IPv6 loopback address");
        try (Pair pair = new Pair(flavour, Hints.of(RDM).bind(loopback))) {
            assertThat(pair.peer.address().host()).isEqualTo("::1");
            assertThat(pair.peer.address().toSocketAddressBytes()).isEqualTo(pair.c.name);
            pair.checkCToWeft(1, 50);
            pair.checkWeftToC(2, 50);
        }
    }

    private static Endpoint openBeside(WeftSide weft, int port, int step) {
        try {
            return weft.domain.openEndpoint(weft.options.bind(new Address("sockets", "127.0.0.1", port + step)));
        } catch (FabricException inUse) {
            return openBeside(weft, port + step, step);
        }
    }

    /** The established connections that were dialled to a listener. */
    private static long connectionsTo(Address listener) throws IOException {
        String remoteAndState = String.format(" 0100007F:%04X 01 ", listener.port());
        return Files.readAllLines(Path.of("/proc/net/tcp")).stream()
                .filter(line -> line.contains(remoteAndState))
                .count();
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void oneEndpointServesACPeerAndWeftPeersAtOnce(Flavour flavour) throws Exception {
        for (String providers : new String[] {"sockets", "sockets,shm"}) {
            try (Pair pair = new Pair(flavour);
                    WeftSide other = new WeftSide(WeftSide.hints(RDM).provider(providers))) {
                Endpoint client = other.domain.openEndpoint(other.options);
                Peer server = client.peers().insert(pair.endpoint.address());
                Peer weftPeer = pair.endpoint.peers().insert(client.address());
                ByteBuffer buffer = ByteBuffer.allocate(100_000);
                for (int round = 1; round <= 10; round++) {
                    int length = round * 10_000;
                    pair.c.tell("send id=1 tag=" + round + " length=" + length);
                    client.tagged().send(server, Payload.of(2, length), round, round);
                    for (int i = 0; i < 2; i++) {
                        pair.endpoint.tagged().receive(buffer.clear(), round, "request");
                        WeftSide.Done request = pair.weft.awaitOk("request");
                        assertThat(buffer.limit(request.length()))
                                .isEqualTo(Payload.of(request.peer().equals(pair.peer) ? 1 : 2, length));
                        pair.endpoint.inject(request.peer(), Payload.of(round, 8));
                    }
                    pair.c.tell("receive id=2 length=8");
                    assertThat(pair.c.outcome(2)).isEqualTo(Payload.arrived(Payload.of(round, 8)));
                    client.receive(buffer.limit(8), "reply");
                    other.awaitOk("reply");
                    assertThat(buffer).isEqualTo(Payload.of(round, 8));
                }
                assertThat(weftPeer.route()).hasValue(providers.equals("sockets") ? "sockets" : "shm");
            }
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void aKilledPeerFailsItsOperationsAndWorksAgainWhenItReturns(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            pair.checkAlive();
            pair.c.pause();
            pair.endpoint.receive(pair.peer, ByteBuffer.allocate(8), "receive");
            pair.endpoint.send(pair.peer, Payload.of(1, 8), 0, 8, 0, Options.DELIVERY_COMPLETE, "send");
            pair.c.kill();
            assertThat(pair.weft.await("send").status()).isIn(Status.PEER_CLOSED, Status.PEER_FAILED);
            assertThat(pair.weft.await("receive").status()).isIn(Status.PEER_CLOSED, Status.PEER_FAILED);
            assertThat(pair.weft.events.poll()).isNotNull();

            try (CPeer dialled = new CPeer(flavour, pair.c.address())) {
                Pair.checkWeftToC(pair.weft, pair.peer, dialled, 2, 50);
            }
            try (CPeer dialling = new CPeer(flavour, pair.c.address())) {
                dialling.tell("insert name=" + CPeer.nameOf(pair.endpoint.address()));
                assertThat(Pair.checkCToWeft(dialling, pair.weft, pair.endpoint, 3, 50))
                        .isSameAs(pair.peer);
            }
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void libfabricTakesANewWeftEndpointAtTheOldAddress(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            pair.checkCToWeft(1, 50);
            pair.endpoint.close();
            Endpoint again = pair.weft.domain.openEndpoint(pair.weft.options.bind(pair.endpoint.address()));
            Pair.checkWeftToC(pair.weft, again.peers().insert(pair.c.address()), pair.c, 2, 50);
            Pair.checkCToWeft(pair.c, pair.weft, again, 3, 50);
        }
    }

    @Test
    void dialledOfiRxmIsRefusedWithCauseAndRemedy() throws Exception {
        try (Pair pair = new Pair(RXM)) {
            assertThat(pair.c.provider).isEqualTo("tcp;ofi_rxm");
            pair.endpoint.send(pair.peer, Payload.of(1, 8), "send");
            WeftSide.Done send = pair.weft.await("send");
            assertThat(send.status()).isEqualTo(Status.REJECTED);
            assertThat(send.cause()).contains(RXM_CAUSE_AND_REMEDY);
            pair.weft.event(Event.PeerFailed.class);
        }
    }

    @Test
    void diallingOfiRxmIsRefusedWithCauseAndRemedy() throws Exception {
        BlockingQueue<String> warnings = new LinkedBlockingQueue<>();
        Logger log = Logger.getLogger("dev.weft.sockets");
        log.setFilter(entry -> !warnings.add(entry.getMessage()));
        try (Pair pair = new Pair(RXM)) {
            pair.endpoint.receive(ByteBuffer.allocate(200), "receive");
            pair.c.tell("send id=1 length=8");
            assertThat(warnings.poll(WeftSide.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .contains(RXM_CAUSE_AND_REMEDY);
            assertThat(pair.weft.endsSoon("receive")).isFalse();
            assertThat(pair.c.hasPrinted("op 1")).isFalse();
            assertThat(warnings)
                    .as("warnings as libfabric dials again and again")
                    .isEmpty();
        } finally {
            log.setFilter(null);
        }
    }
}
