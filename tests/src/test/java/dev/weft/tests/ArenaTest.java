package dev.weft.tests;

import static dev.weft.Access.REMOTE_WRITE;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weft.AtomicOp;
import dev.weft.Counter;
import dev.weft.DataType;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.RemoteRange;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.Status;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Buffers whose memory can be closed, or is confined to a thread. */
class ArenaTest {
    static final List<Subject> SUBJECTS = List.of(Subject.SOCKETS, Subject.SHM, Subject.UDP);

    private static ByteBuffer buffer(Arena arena, int length) {
        return arena.allocate(length, Long.BYTES).asByteBuffer();
    }

    private static Rig manual(Subject subject, EndpointType type) {
        return subject.rig(type, subject.hints().progress(Progress.MANUAL));
    }

    /** Every call that keeps a buffer. */
    private static List<ThrowingCallable> posts(Side side, RemoteRegion region, ByteBuffer one) {
        Endpoint endpoint = side.endpoint();
        Peer peer = side.peer();
        ByteBuffer[] several = {blank(8), one};
        List<RemoteRange> ranges = List.of(new RemoteRange(region, 0, 16));
        return List.of(
                () -> endpoint.send(peer, one, null),
                () -> endpoint.send(peer, several, 0, Options.NONE, null),
                () -> endpoint.receive(one, null),
                () -> endpoint.receive(null, several, null),
                () -> endpoint.receiveMany(one, 1, null),
                () -> endpoint.tagged().send(peer, one, 1, null),
                () -> endpoint.tagged().receive(one, 1, null),
                () -> endpoint.rma().write(peer, region, 0, one, null),
                () -> endpoint.rma().write(peer, ranges, several, 0, Options.NONE, null),
                () -> endpoint.rma().read(peer, region, 0, one, null),
                () -> endpoint.rma().read(peer, ranges, several, Options.NONE, null),
                () -> endpoint.atomics()
                        .fetch(peer, region, 0, AtomicOp.READ, DataType.INT64, null, one, Options.NONE, null),
                () -> endpoint.domain().register(one, REMOTE_WRITE));
    }

    @Test
    @Rule({"1.4", "1.7"})
    void automaticProgressRefusesAConfinedBufferThatItWouldKeep() throws IOException {
        try (Rig rig = Subject.SOCKETS.rig();
                Arena arena = Arena.ofConfined()) {
            Rig.Pair pair = rig.pair();
            ByteBuffer confined = Payloads.fill(buffer(arena, 8), 1);
            for (ThrowingCallable post :
                    posts(pair.a(), pair.b().host().allocate(16).remote(), confined)) {
                assertThatIllegalArgumentException().isThrownBy(post).withMessageContaining("Arena.ofShared()");
            }
            pair.a().inject(confined);
            pair.b().expect(payload(1, 8));
        }
    }

    @Test
    @Rule("1.4")
    void aClosedBufferIsRefusedAndTakesNoRoom() throws IOException {
        try (Rig rig = Subject.SOCKETS.rig(
                EndpointType.RDM,
                Subject.SOCKETS.hints().set(Settings.SEND_LIMIT, 1).set(Settings.RECEIVE_LIMIT, 1))) {
            Rig.Pair pair = rig.pair();
            Side a = pair.a();
            RemoteRegion region = pair.b().host().allocate(16).remote();
            ByteBuffer closed;
            try (Arena arena = Arena.ofShared()) {
                closed = buffer(arena, 8);
            }
            List<ThrowingCallable> calls = new ArrayList<>(posts(a, region, closed));
            calls.add(() -> a.endpoint().inject(a.peer(), closed));
            calls.add(() -> a.endpoint()
                    .atomics()
                    .update(a.peer(), region, 0, AtomicOp.SUM, DataType.INT64, closed, Options.NONE, null));
            calls.forEach(call -> assertThatIllegalStateException().isThrownBy(call));
            a.reach(pair.b());
            pair.b().reach(a);
        }
    }

    @ParameterizedTest
    @FieldSource("SUBJECTS")
    @Rule("1.7")
    void sharedBuffersWorkAndConfinedOnesWithManualProgress(Subject subject) throws IOException {
        for (boolean confined : new boolean[] {false, true}) {
            try (Arena arena = confined ? Arena.ofConfined() : Arena.ofShared();
                    Rig rig = confined ? manual(subject, EndpointType.RDM) : subject.rig()) {
                Rig.Pair pair = rig.pair();
                for (int length : new int[] {SMALL, LARGE}) {
                    ByteBuffer into = buffer(arena, length);
                    Op receive = pair.b().receive(into);
                    pair.a().send(Payloads.fill(buffer(arena, length), 1)).ok();
                    receive.ok();
                    assertSameBytes(into, payload(1, length));
                }
            }
        }
    }

    @ParameterizedTest
    @FieldSource("SUBJECTS")
    @Rule({"1.1", "2.2"})
    void smallMessagesPassAReceiveWhoseArenaHasClosed(Subject subject) throws IOException {
        try (Rig rig = manual(subject, EndpointType.RDM)) {
            Rig.Pair pair = rig.pair();
            pair.a().reach(pair.b());
            List<ByteBuffer> healthy = List.of(blank(SMALL), blank(SMALL), blank(SMALL), blank(SMALL));
            List<Op> receives = new ArrayList<>();
            Op doomed;
            try (Arena arena = Arena.ofShared()) {
                healthy.subList(0, 3).forEach(into -> receives.add(pair.b().receive(into)));
                doomed = pair.b().receive(buffer(arena, SMALL));
                receives.add(pair.b().receive(healthy.get(3)));
            }
            for (int i = 0; i < healthy.size(); i++) {
                pair.a().inject(payload(i, SMALL));
            }
            doomed.endsAs(Status.BAD_BUFFER);
            for (int i = 0; i < healthy.size(); i++) {
                receives.get(i).ok();
                assertSameBytes(healthy.get(i), payload(i, SMALL));
            }
        }
    }

    @ParameterizedTest
    @FieldSource("SUBJECTS")
    @Rule({"1.1", "6.8"})
    void everyOperationEndsWhenItsArenaClosesAndTrafficGoesOn(Subject subject) throws IOException {
        for (int kind = 0; kind < 6; kind++) {
            try (Rig rig = manual(subject, EndpointType.RDM)) {
                Rig.Pair pair = rig.pair();
                Side a = pair.a();
                RemoteRegion region = pair.b().host().allocate(LARGE).remote();
                a.read(region, 0, blank(8)).ok();
                Counter trigger = a.host().domain.openCounter();
                Op doomed;
                try (Arena arena = Arena.ofShared()) {
                    doomed = postLater(kind, a, region, arena, Options.after(trigger, 1));
                }
                trigger.add(1);
                if (kind == 0) {
                    pair.b().send(blank(LARGE), Options.QUIET);
                } else if (kind == 1) {
                    pair.b().receiveFromPeer(blank(LARGE));
                }
                doomed.endsAs(Status.BAD_BUFFER, Status.PEER_FAILED);
                rig.settle();
                a.fetchAdd(region, 0, 1).ok();
            }
        }
    }

    private static Op postLater(int kind, Side side, RemoteRegion region, Arena arena, Options later) {
        Endpoint endpoint = side.endpoint();
        Peer peer = side.peer();
        ByteBuffer large = buffer(arena, LARGE);
        ByteBuffer word = buffer(arena, 8);
        return side.rig().post(op -> switch (kind) {
            case 0 -> endpoint.receive(large, op);
            case 1 -> endpoint.send(peer, large, 0, LARGE, 0, later, op);
            case 2 -> endpoint.send(peer, word, 0, 8, 0, later, op);
            case 3 -> endpoint.rma().write(peer, region, 0, large, 0, LARGE, 0, later, op);
            case 4 -> endpoint.rma().read(peer, region, 0, large, 0, LARGE, later, op);
            default -> endpoint.atomics().fetch(peer, region, 0, AtomicOp.READ, DataType.INT64, null, word, later, op);
        });
    }

    @Test
    @Rule("1.1")
    void aDatagramFailsAlone() throws IOException {
        try (Rig rig = manual(Subject.UDP, EndpointType.DGRAM)) {
            Rig.Pair pair = rig.pair();
            Op receive;
            Op send;
            try (Arena arena = Arena.ofShared()) {
                receive = pair.b().receive(buffer(arena, SMALL));
                pair.a().send(payload(1, SMALL), Options.MORE);
                send = pair.a().send(buffer(arena, SMALL), Options.MORE);
                pair.a().send(payload(2, SMALL), Options.MORE);
            }
            send.endsAs(Status.BAD_BUFFER);
            receive.endsAs(Status.BAD_BUFFER);
            pair.b().expect(payload(2, SMALL));
        }
    }

    @Test
    @Rule("1.1")
    void aConfinedReceiveFailsWhenAnotherThreadPolls() throws IOException {
        try (Rig rig = manual(Subject.SHM, EndpointType.RDM);
                Arena arena = Arena.ofConfined()) {
            Rig.Pair pair = rig.pair();
            pair.a().reach(pair.b());
            Op receive = pair.b().receive(buffer(arena, SMALL));
            pair.a().inject(payload(1, SMALL));
            assertThat(CompletableFuture.supplyAsync(receive::await).join().status())
                    .isEqualTo(Status.BAD_BUFFER);
            pair.b().expect(payload(1, SMALL));
        }
    }
}
