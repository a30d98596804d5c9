package dev.weft.tests;

import static dev.weft.Capability.PEEK;
import static dev.weft.Capability.RMA;
import static dev.weft.Capability.TAGGED;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.Counter;
import dev.weft.Event;
import dev.weft.EventQueue;
import dev.weft.FabricException;
import dev.weft.MemoryRegion;
import dev.weft.Settings;
import dev.weft.Status;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Closing, as seen from both sides. */
final class CloseCases {
    private CloseCases() {}

    @Rule({"6.1", "6.2"})
    @Needs(on = Needs.Scope.ALL)
    static void closingAnyParentClosesTheEndpoint(Rig rig) {
        for (Function<Side, AutoCloseable> parent : List.<Function<Side, AutoCloseable>>of(
                Side::endpoint,
                side -> side.host().completions,
                side -> side.host().domain,
                side -> side.host().fabric)) {
            Side a = rig.pair().a();
            Op pending = a.receive(blank(1));
            AutoCloseable closing = parent.apply(a);
            a.host().polled = false;
            rig.start(() -> {
                        closing.close();
                        closing.close();
                    })
                    .join();
            assertThat(a.host().poll()).isOne();
            pending.endsAs(Status.CANCELLED);
            assertThatIllegalStateException().isThrownBy(() -> a.send(blank(1)));
            assertThatIllegalStateException().isThrownBy(() -> a.receive(blank(1)));
        }
    }

    @Rule("6.1")
    @Needs(RMA)
    static void aClosedDomainRefusesEverything(Rig rig) {
        Host host = rig.host();
        Counter counter = host.domain.openCounter();
        EventQueue events = host.domain.openEventQueue();
        MemoryRegion region = host.allocate(8);
        host.polled = false;
        host.close();
        for (ThrowingCallable use : List.<ThrowingCallable>of(
                host.fabric::openDomain,
                host.domain::openCompletionQueue,
                host.domain::openEventQueue,
                host.domain::openCounter,
                () -> host.allocate(8),
                () -> counter.add(1),
                events::poll,
                region::buffer)) {
            assertThatIllegalStateException().isThrownBy(use);
        }
    }

    @Rule({"6.2", "1.2"})
    static void noBufferIsTouchedAfterClose(Rig rig) {
        Rig.Pair pair = rig.pair(options -> options.set(Settings.LINGER, Duration.ZERO), options -> options);
        Side a = pair.a();
        Side b = pair.b();
        a.reach(b);
        int length = 4 << 20;
        ByteBuffer outgoing = payload(1, length);
        ByteBuffer incoming = blank(length);
        ByteBuffer atPeer = blank(length);
        List<Op> local = List.of(a.receive(incoming), a.send(outgoing));
        Op peersSend = b.send(payload(2, length));
        Op peersReceive = b.receiveFromPeer(atPeer);
        a.host().poll();
        b.host().poll();
        // With no linger, close may report bytes of a completed send that it had to leave behind.
        Throwable leftBehind = catchThrowable(a.endpoint()::close);
        assertThat(leftBehind == null || leftBehind instanceof FabricException)
                .as("close threw %s", leftBehind)
                .isTrue();
        Payloads.fill(outgoing, 3);
        Payloads.fill(incoming, 4);
        local.forEach(op -> op.endsAs(Status.OK, Status.CANCELLED));
        peersSend.await();
        if (peersReceive.await().status() == Status.OK) {
            assertSameBytes(atPeer, payload(1, length));
        }
        assertSameBytes(incoming, payload(4, length));
    }

    @Rule("6.3")
    @Needs(depth = 20)
    static void whatWasInjectedArrivesThoughTheSenderClosesAtOnce(Rig rig) {
        Rig.Pair pair = rig.pair(options -> options, options -> options.set(Settings.UNEXPECTED_BYTES, 32 << 20));
        IntStream.range(0, 20).forEach(i -> pair.a().inject(payload(i, SMALL)));
        pair.a().close();
        IntStream.range(0, 20).forEach(i -> pair.b().expect(payload(i, SMALL)));
    }

    @Rule("6.3")
    static void whatHasCompletedArrivesThoughTheSenderHasUnreadInput(Rig rig, Side a, Side b) {
        int length = 2 << 20;
        ByteBuffer into = blank(length);
        a.reach(b);
        Op receive = b.receive(into);
        a.send(payload(1, length)).ok();
        b.send(blank(SMALL));
        a.close();
        receive.ok();
        assertSameBytes(into, payload(1, length));
    }

    @Rule("6.3")
    static void closeReportsAnInjectThatCouldNotLeave(Rig rig) {
        Side client = rig.dial(rig.vacantAddress(), options -> options.set(Settings.LINGER, Duration.ofMillis(5)));
        client.inject(blank(1));
        assertThatThrownBy(client.endpoint()::close).isInstanceOf(FabricException.class);
        assertThatIllegalStateException().isThrownBy(() -> client.inject(blank(1)));
    }

    @Rule("6.3")
    @Needs(when = Needs.When.MANUAL)
    static void closeDoesNotWaitBeyondTheLingerForAPeerThatNeverPolls(Rig rig) {
        Rig.Pair pair = rig.pair(options -> options.set(Settings.LINGER, Duration.ofMillis(5)), options -> options);
        pair.a().reach(pair.b());
        pair.b().host().polled = false;
        Op unmatched = pair.a().send(blank(LARGE));
        pair.a().close();
        unmatched.endsAs(Status.CANCELLED);
    }

    @Rule("6.4")
    @Needs(
            value = {TAGGED, PEEK},
            depth = 2)
    static void anOrderlyCloseEndsTheOtherSidesOperations(Rig rig) {
        Rig.Pair pair = rig.pair(options -> options.set(Settings.UNEXPECTED_BYTES, 32 << 20), options -> options);
        Side a = pair.a();
        Side b = pair.b();
        b.reach(a);
        List<Op> pending = List.of(a.send(blank(LARGE)), a.receiveFromPeer(blank(1)));
        b.sendTagged(payload(1, SMALL), 1).ok();
        Op unmatched = b.sendTagged(blank(LARGE), 2);
        a.awaitUnexpected(2);
        b.close();
        unmatched.endsAs(Status.CANCELLED);
        pending.forEach(op -> op.endsAs(Status.PEER_CLOSED));
        assertThat(a.nextEvent(Event.Disconnected.class).peer()).isSameAs(a.peer());
        assertThat(a.peer().route()).isEmpty();
        assertThat(a.endpoint().tagged().peek(null, 2, 0)).isNull();
        a.expectTagged(payload(1, SMALL), 1, 0);
        a.assertNoEvent();
    }

    @Rule("6.4")
    @Needs(on = Needs.Scope.RDM)
    static void aReceiveFromAnyPeerOutlivesOne(Rig rig, Side a, Side b) {
        b.reach(a);
        Op anySource = a.receive(blank(1));
        b.close();
        a.nextEvent(Event.Disconnected.class);
        rig.dial(a.endpoint().address(), options -> options).send(blank(1));
        anySource.ok();
    }
}
