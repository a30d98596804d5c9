package dev.weft.tests;

import static dev.weft.Capability.PEEK;
import static dev.weft.Capability.RMA;
import static dev.weft.Capability.TAGGED;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Address;
import dev.weft.AddressVector;
import dev.weft.Endpoint;
import dev.weft.Event;
import dev.weft.FabricException;
import dev.weft.MemoryRegion;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Settings;
import dev.weft.Status;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Address vectors, connections made on first use, and peers that are not there. */
@Needs(on = Needs.Scope.RDM)
final class PeerCases {
    private PeerCases() {}

    @Rule("5.1")
    @Needs(on = Needs.Scope.UNCONNECTED)
    static void anAddressGivesTheSamePeerEachTime(Rig rig, Side a, Side b) {
        AddressVector peers = a.endpoint().peers();
        assertThat(peers.insert(Address.parse(b.endpoint().address().toString())))
                .isSameAs(a.peer());
        assertThat(a.peer()).returns(b.endpoint().address(), Peer::address).returns(a.endpoint(), Peer::endpoint);
        Peer self = peers.insert(a.endpoint().address());
        assertThat(peers.list()).containsExactly(a.peer(), self);
        peers.remove(a.peer());
        assertThat(peers.list()).containsExactly(self);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> peers.insert(Address.parse("another://127.0.0.1:1")))
                .withMessageContaining("another");
    }

    @Rule("5.1")
    @Needs(on = Needs.Scope.UNCONNECTED)
    static void anAddressInUseIsRefusedByName(Rig rig, Side a, Side b) {
        Address taken = b.endpoint().address();
        assertThatThrownBy(() -> a.host().domain.openEndpoint(a.host().options().bind(taken)))
                .isInstanceOf(FabricException.class)
                .hasMessageContaining(taken.host());
    }

    @Rule("5.1")
    @Needs(
            value = {TAGGED, PEEK},
            on = Needs.Scope.RDM)
    static void removingAPeerCancelsItsOperationsAndUsingItConnectsAnew(Rig rig, Side a, Side b) {
        assertDrops(rig, a, b, a.endpoint().peers()::remove);
    }

    @Rule("5.1")
    @Needs(
            value = {TAGGED, PEEK},
            on = Needs.Scope.RDM)
    static void disconnectingAPeerDoesTheSameAndLeavesItInserted(Rig rig, Side a, Side b) {
        assertDrops(rig, a, b, a.endpoint().peers()::disconnect);
        assertThat(a.endpoint().peers().list()).containsExactly(a.peer());
    }

    private static void assertDrops(Rig rig, Side a, Side b, Consumer<Peer> drop) {
        a.reach(b);
        Op send = a.sendTagged(blank(LARGE), 1);
        b.awaitUnexpected(1);
        drop.accept(a.peer());
        send.endsAs(Status.CANCELLED);
        assertThat(a.peer().route()).isEmpty();
        rig.until("the other side to notice", () -> b.peer().route().isEmpty());
        a.reach(b);
    }

    @Rule({"5.2", "5.6"})
    static void theConnectionIsMadeOnFirstUse(Rig rig, Side a, Side b) {
        rig.settle();
        assertThat(a.peer().route()).isEmpty();
        a.reach(b);
        assertThat(List.of(a.peer().route(), b.peer().route())).containsOnly(Optional.of(rig.route));
    }

    @Rule({"5.2", "2.2"})
    @Needs(on = Needs.Scope.RDM, depth = 3)
    static void bothSidesMaySendFirstAtOnce(Rig rig) {
        for (int headStart = 0; headStart < 6; headStart++) {
            Rig.Pair pair = rig.pair();
            IntStream.range(0, 3).forEach(i -> pair.a().send(payload(i, SMALL)));
            IntStream.range(0, headStart)
                    .forEach(i -> (i % 2 == 0 ? pair.a() : pair.b()).host().poll());
            IntStream.range(0, 3).forEach(i -> pair.b().send(payload(-i, SMALL)));
            for (int i = 0; i < 3; i++) {
                assertThat(pair.b().expect(payload(i, SMALL)).peer())
                        .isSameAs(pair.b().peer());
                assertThat(pair.a().expect(payload(-i, SMALL)).peer())
                        .isSameAs(pair.a().peer());
            }
            assertThat(pair.a().endpoint().events().poll()).isNull();
            assertThat(pair.b().endpoint().events().poll()).isNull();
        }
    }

    @Rule("5.2")
    static void anEndpointReachesItself(Rig rig) {
        Host host = rig.host();
        Endpoint endpoint = host.open();
        Side self = rig.side(host, endpoint, endpoint.address());
        for (int length : new int[] {SMALL, LARGE}) {
            self.send(payload(1, length));
            assertThat(Side.expect(payload(1, length), self::receiveFromPeer).peer())
                    .isSameAs(self.peer());
        }
        if (rig.has(RMA)) {
            MemoryRegion region = host.allocate(LARGE);
            self.write(region.remote(), 0, payload(2, LARGE)).ok();
            Side.expect(payload(2, LARGE), into -> self.read(region.remote(), 0, into));
        }
    }

    @Rule({"5.3", "5.1"})
    static void aServerAnswersClientsThatItNeverInserted(Rig rig) {
        Host host = rig.host();
        Endpoint server = host.open();
        for (int i = 0; i < 3; i++) {
            Side client = rig.dial(server.address(), options -> options);
            client.send(blank(1));
            Peer source = requireNonNull(
                    rig.post(op -> server.receive(blank(1), op)).ok().peer());
            new Side(rig, host, server, source).reach(client);
            assertThat(server.peers().list()).hasSize(i).doesNotContain(source);
            assertThat(server.peers().insert(client.endpoint().address())).isSameAs(source);
        }
    }

    @Rule("6.5")
    static void aClientMayStartBeforeItsServer(Rig rig) {
        Address address = rig.vacantAddress();
        Side client = rig.dial(address, options -> options);
        client.send(payload(1, SMALL)).staysPending();
        bind(rig, address, client).expect(payload(1, SMALL));
        client.assertNoEvent();
    }

    @Rule({"6.5", "1.6"})
    @Needs
    static void anInjectToAnAbsentPeerShowsAsOneEvent(Rig rig) {
        Side client = rig.dial(rig.vacantAddress(), options -> options.set(Settings.PEER_TIMEOUT, Rig.SHORT_TIMEOUT));
        client.inject(blank(1));
        assertThat(client.nextEvent(Event.PeerFailed.class).peer()).isSameAs(client.peer());
        client.assertNoEvent();
    }

    @Rule({"6.5", "1.5"})
    @Needs(when = Needs.When.MANUAL, depth = 3)
    static void anAbsentPeerFailsEveryOperationWithOneEvent(Rig rig) {
        Address address = rig.vacantAddress();
        long startNs = System.nanoTime();
        Side client = rig.dial(address, options -> options.set(Settings.PEER_TIMEOUT, Rig.SHORT_TIMEOUT));
        // No progress comes between the posts, so that all of them join the one attempt.
        List<Op> operations = List.of(
                client.send(blank(SMALL)), client.send(blank(LARGE), Options.QUIET), client.receiveFromPeer(blank(1)));
        for (Op op : operations) {
            assertThat(op.endsAs(Status.UNREACHABLE).cause()).hasMessageContaining(address.host());
        }
        assertThat(System.nanoTime() - startNs).isGreaterThanOrEqualTo(Rig.SHORT_TIMEOUT.toNanos());
        assertThat(client.nextEvent(Event.PeerFailed.class).peer()).isSameAs(client.peer());
        client.assertNoEvent();
    }

    @Rule("6.8")
    static void theSamePeerWorksAgainAfterARestart(Rig rig, Side a, Side b) {
        a.reach(b);
        Address address = b.endpoint().address();
        Op old = a.send(payload(1, LARGE));
        b.close();
        old.endsAs(Status.PEER_CLOSED);
        a.nextEvent(Event.Disconnected.class);
        Side restarted = bind(rig, address, a);
        a.reach(restarted);
        assertThat(restarted.reach(a).peer()).isSameAs(a.peer());
    }

    private static Side bind(Rig rig, Address address, Side other) {
        return rig.dial(other.endpoint().address(), options -> options.bind(address));
    }
}
