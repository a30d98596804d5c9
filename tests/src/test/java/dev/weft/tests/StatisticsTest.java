package dev.weft.tests;

import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.AddressFormat;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Hints;
import dev.weft.MemoryRegion;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.Statistics;
import dev.weft.Statistics.State;
import dev.weft.Statistics.Traffic;
import dev.weft.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code Endpoint.statistics()} says after known work. */
class StatisticsTest {
    private static Rig rig(String provider, EndpointType type) {
        Hints hints = Hints.of(type).provider(provider).set(Settings.RECEIVE_LIMIT, 500);
        return Subject.SOCKETS.rig(
                type, provider.equals("shm") ? hints : hints.domain("lo").addressFormat(AddressFormat.IPV4));
    }

    private static Statistics of(Side side) {
        return side.endpoint().statistics();
    }

    private static Statistics.OfPeer peerOf(Side side) {
        assertThat(of(side).peers()).hasSize(1);
        return of(side).peers().get(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sockets", "shm", "udp"})
    void messagesAreCountedOnceWhicheverWayTheyGo(String provider) throws IOException {
        try (Rig rig = rig(provider, EndpointType.RDM)) {
            Rig.Pair pair = rig.pair();
            Statistics before = of(pair.a());
            long messages = 0;
            long payloadBytes = 0;
            // More than the credit of several grants, by the short cut, by the queue and as offers.
            for (int length : new int[] {8, 8, 8, 8, 5000, 200_000}) {
                int count = length == 8 ? 400 : 10;
                List<Op> ops = new ArrayList<>();
                for (int i = 0; i < count; i++) {
                    ops.add(pair.b().receive(blank(length)));
                }
                for (int i = 0; i < count; i++) {
                    if (length == 8 && i % 2 == 0) {
                        pair.a().inject(payload(i, length));
                    } else {
                        ops.add(pair.a().send(payload(i, length)));
                    }
                }
                ops.forEach(Op::ok);
                messages += count;
                payloadBytes += (long) count * length;
            }
            Traffic sent = of(pair.a()).traffic();
            Traffic received = of(pair.b()).traffic();
            assertThat(List.of(sent.messagesSent(), received.messagesReceived()))
                    .containsOnly(messages);
            assertThat(List.of(sent.messagesReceived(), received.messagesSent()))
                    .containsOnly(0L);
            assertThat(sent.bytesSent()).isBetween(payloadBytes, payloadBytes * 5 / 4);
            assertThat(received.bytesReceived()).isBetween(payloadBytes, payloadBytes * 5 / 4);
            assertThat(sent.bytesReceived()).isBetween(1L, payloadBytes / 10);
            assertThat(peerOf(pair.a()).route()).contains(provider);
            assertThat(before.traffic()).isEqualTo(Traffic.NONE);

            pair.b().close();
            pair.a().nextEvent(Event.Disconnected.class);
            assertThat(of(pair.a()).traffic().messagesSent()).isEqualTo(messages);
            assertThat(peerOf(pair.a()).traffic()).isEqualTo(of(pair.a()).traffic());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sockets", "shm"})
    void remoteAccessIsCountedMappedOrNot(String provider) throws IOException {
        try (Rig rig = rig(provider, EndpointType.MSG)) {
            Rig.Pair pair = rig.pair();
            MemoryRegion region = pair.b().host().allocate(64);
            for (int i = 0; i < 6; i++) {
                pair.a().write(region.remote(), 0, blank(8)).ok();
                pair.a().read(region.remote(), 0, blank(8)).ok();
                pair.a().read(region.remote(), 0, blank(8)).ok();
                pair.a().fetchAdd(region.remote(), 0, 1).ok();
            }
            pair.a()
                    .write(new RemoteRegion(~region.remote().key(), 64), 0, blank(8))
                    .endsAs(Status.BAD_KEY);
            pair.a().flush().ok();
            Statistics statistics = of(pair.a());
            assertThat(List.of(statistics.writes(), statistics.reads(), statistics.atomics(), statistics.failures()))
                    .containsExactly(7L, 12L, 6L, 1L);
            assertThat(statistics.traffic().messagesSent()).isZero();
        }
    }

    @Test
    void whatIsHeldShowsUntilItIsReceived() throws IOException {
        try (Rig rig = rig("sockets", EndpointType.RDM)) {
            Rig.Pair pair = rig.pair();
            int[] lengths = {100, 5000, 200_000};
            for (int tag = 0; tag < lengths.length; tag++) {
                pair.a().sendTagged(payload(tag, lengths[tag]), tag);
            }
            pair.b().awaitUnexpected(2);
            assertThat(of(pair.b()).unexpectedMessages()).isEqualTo(3);
            assertThat(of(pair.b()).unexpectedBytes()).isEqualTo(5100);
            for (int tag = 0; tag < lengths.length; tag++) {
                pair.b().expectTagged(payload(tag, lengths[tag]), tag, 0);
            }
            assertThat(List.of(of(pair.b()).unexpectedMessages(), of(pair.b()).unexpectedBytes()))
                    .containsOnly(0L);
        }
    }

    @Test
    void eachPostThatIsFullCounts() throws IOException {
        try (Rig rig = rig("sockets", EndpointType.RDM)) {
            Side side = rig.dial(rig.vacantAddress(), options -> options);
            int refused = 0;
            for (int i = 0; i < 503; i++) {
                refused += rig.tryPost(op -> side.endpoint().receive(blank(8), op)) == null ? 1 : 0;
                refused += rig.tryPost(op -> side.endpoint().send(side.peer(), blank(8), op)) == null ? 1 : 0;
            }
            assertThat(of(side).timesFull()).isEqualTo(refused).isGreaterThan(3);
            side.endpoint().peers().remove(side.peer());
            assertThat(of(side).failures()).as("cancellations").isZero();
        }
    }

    @Test
    void aPeerGoesThroughItsStates() throws IOException {
        try (Rig rig = rig("sockets", EndpointType.RDM)) {
            Rig.Pair pair = rig.pair();
            assertThat(peerOf(pair.a()).state()).isEqualTo(State.UNCONNECTED);
            pair.a().reach(pair.b());
            assertThat(peerOf(pair.a()).state()).isEqualTo(State.CONNECTED);
            pair.b().close();
            pair.a().nextEvent(Event.Disconnected.class);
            assertThat(peerOf(pair.a()).state()).isEqualTo(State.CLOSED);
            assertThat(peerOf(pair.a()).route()).isEmpty();
            pair.a().send(blank(8));
            assertThat(peerOf(pair.a()).state()).isEqualTo(State.CONNECTING);
            pair.a().endpoint().peers().remove(pair.a().peer());
            assertThat(of(pair.a()).peers()).isEmpty();

            Side lost = rig.dial(rig.vacantAddress(), options -> options.set(Settings.PEER_TIMEOUT, Rig.SHORT_TIMEOUT));
            lost.send(blank(8)).endsAs(Status.UNREACHABLE);
            assertThat(peerOf(lost).state()).isEqualTo(State.FAILED);
        }
    }

    @Test
    void plainDatagramsAreCounted() throws IOException {
        try (Rig rig = rig("udp", EndpointType.DGRAM)) {
            Rig.Pair pair = rig.pair();
            pair.a().send(payload(1, 100)).ok();
            pair.b().expect(payload(1, 100));
            assertThat(of(pair.a()).traffic()).isEqualTo(new Traffic(1, 0, 100, 0, 0));
            assertThat(of(pair.b()).traffic()).isEqualTo(new Traffic(0, 1, 0, 100, 0));
        }
    }
}
