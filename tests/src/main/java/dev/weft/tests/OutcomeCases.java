package dev.weft.tests;

import static dev.weft.Capability.RMA;
import static dev.weft.Capability.TAGGED;
import static dev.weft.TaggedReceiver.ANY_TAG;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Capability;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.Status;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Completions, buffers' ownership, limits, injects and cancellation. */
final class OutcomeCases {
    private OutcomeCases() {}

    @Rule("1.1")
    @Needs(on = Needs.Scope.RELIABLE)
    static void everyOperationCompletesOnceAndDescribesItself(Rig rig, Side a, Side b) {
        for (int length = 0; length < 20; length++) {
            Op receive = b.receive(blank(SMALL));
            assertThat(a.send(payload(1, length)).ok())
                    .returns(Operation.SEND, Op.Result::operation)
                    .returns(length, Op.Result::length)
                    .returns(a.peer(), Op.Result::peer);
            assertThat(receive.ok())
                    .returns(Operation.RECEIVE, Op.Result::operation)
                    .returns(length, Op.Result::length)
                    .returns(length, Op.Result::messageLength)
                    .returns(0L, Op.Result::tag)
                    .returns(OptionalLong.empty(), Op.Result::data);
        }
    }

    @Rule("1.2")
    static void aSendBufferMayBeOverwrittenOnCompletion(Rig rig, Side a, Side b) {
        for (int length : new int[] {SMALL, 5000, LARGE}) {
            ByteBuffer buffer = payload(1, length);
            Op send = a.send(buffer).whenDone(result -> Payloads.fill(buffer, 2));
            rig.settle();
            b.expect(payload(1, length));
            send.ok();
        }
    }

    @Rule("1.2")
    @Needs(on = Needs.Scope.RELIABLE)
    static void aReceiveBufferIsFullOnCompletionAndThenLeftAlone(Rig rig, Side a, Side b) {
        ByteBuffer into = blank(LARGE);
        Op receive = b.receive(into).whenDone(result -> {
            assertSameBytes(into, payload(1, LARGE));
            Payloads.fill(into, 2);
        });
        a.send(payload(1, LARGE)).ok();
        receive.ok();
        a.reach(b);
        assertSameBytes(into, payload(2, LARGE));
    }

    @Rule("1.3")
    @Needs(on = Needs.Scope.ALL)
    static void receivesCountUntilTheirCompletionsAreRead(Rig rig) {
        Side a = rig.pair(options -> options.set(Settings.RECEIVE_LIMIT, 2), options -> options)
                .a();
        Op first = a.receive(blank(1));
        a.receive(blank(1));
        Predicate<Op> receive = op -> a.endpoint().receive(blank(1), op);
        assertThat(rig.tryPost(receive)).as("a receive beyond the limit").isNull();
        assertThat(a.endpoint().cancel(first)).isTrue();
        assertThat(rig.tryPost(receive))
                .as("a receive while the completion is unread")
                .isNull();
        first.endsAs(Status.CANCELLED);
        assertThat(rig.tryPost(receive)).as("a receive after it was read").isNotNull();
    }

    @Rule("1.3")
    @Needs(on = Needs.Scope.ALL, depth = 3)
    static void sendsHaveALimitOfTheirOwn(Rig rig) {
        Rig.Pair pair = rig.pair(
                options -> options.set(Settings.SEND_LIMIT, 2).set(Settings.RECEIVE_LIMIT, 1), options -> options);
        Side a = pair.a();
        IntStream.range(0, 3).forEach(i -> pair.b().receive(blank(1)));
        a.host().polled = false;
        List<Op> sends = List.of(a.send(blank(1)), a.send(blank(1)));
        rig.settle();
        assertThat(rig.tryPost(op -> a.endpoint().send(a.peer(), blank(1), op)))
                .as("a third send")
                .isNull();
        assertThat(rig.tryPost(op -> a.endpoint().receive(blank(1), op)))
                .as("a receive")
                .isNotNull();
        a.host().polled = true;
        sends.forEach(Op::ok);
        a.send(blank(1)).ok();
    }

    @Rule("1.5")
    static void aQuietSuccessMakesNoCompletion(Rig rig, Side a, Side b) {
        for (int length : new int[] {SMALL, LARGE}) {
            Op quiet = a.send(payload(1, length), Options.QUIET);
            b.expect(payload(1, length));
            a.flush().ok();
            assertThat(quiet.isDone()).isFalse();
        }
    }

    @Rule("1.5")
    @Needs(RMA)
    static void aQuietFailureMakesOne(Rig rig, Side a, Side b) {
        RemoteRegion region = b.host().allocate(8).remote();
        Op.Result failure = a.write(region, 1, blank(8), 0, Options.QUIET).endsAs(Status.OUT_OF_RANGE);
        assertThat(failure.operation()).isEqualTo(Operation.WRITE);
        assertThat(failure.cause()).hasMessageContaining(Status.OUT_OF_RANGE.description());
    }

    @Rule("1.6")
    static void anInjectCopiesItsBytesAndMakesNoCompletion(Rig rig, Side a, Side b) {
        for (int length : new int[] {rig.info.offer().maxInjectBytes(), 0, 1}) {
            ByteBuffer buffer = payload(1, length);
            a.inject(buffer);
            Payloads.fill(buffer, 2);
            b.expect(payload(1, length));
        }
    }

    @Rule("1.6")
    @Needs(RMA)
    static void aRefusedInjectShowsAsAnEvent(Rig rig, Side a, Side b) {
        RemoteRegion region = b.host().allocate(8).remote();
        for (int round = 0; round < 2; round++) {
            rig.until("room", () -> a.endpoint().rma().inject(a.peer(), region, 1, blank(8)));
            assertThat(a.nextEvent(Event.InjectFailed.class))
                    .isEqualTo(new Event.InjectFailed(a.peer(), Status.OUT_OF_RANGE));
            a.write(region, 0, blank(8)).ok();
        }
    }

    @Rule("1.7")
    @Needs(on = Needs.Scope.RELIABLE)
    static void everyKindOfBufferSendsAndReceives(Rig rig, Side a, Side b) throws IOException {
        for (int length : new int[] {SMALL, 9000, LARGE}) {
            for (BufferKind kind : BufferKind.values()) {
                ByteBuffer content = payload(kind.name().hashCode(), length);
                ByteBuffer from = kind.holding(rig, content);
                ByteBuffer into = (kind.isWritable() ? kind : BufferKind.DIRECT).holding(rig, blank(length));
                Op receive = b.receive(into);
                a.send(from).ok();
                assertThat(receive.ok().offset()).isEqualTo(BufferKind.MARGIN);
                BufferKind.assertHolds(from, content);
                BufferKind.assertHolds(into, content);
            }
        }
    }

    @Rule("1.7")
    @Needs(on = Needs.Scope.RELIABLE)
    static void anOffsetIsAbsoluteAndOneBufferServesManyOperations(Rig rig, Side a, Side b) {
        ByteBuffer from = payload(1, 100).position(50);
        ByteBuffer into = blank(100).position(70);
        for (int offset : new int[] {10, 40}) {
            Op receive = rig.post(op -> b.endpoint().receive(null, into, offset + 1, 30, op));
            rig.post(op -> a.endpoint().send(a.peer(), from, offset, 30, op)).ok();
            assertThat(receive.ok().offset()).isEqualTo(offset + 1);
        }
        assertSameBytes(into.clear(), blank(100).put(11, from, 10, 60));
    }

    @Rule("2.11")
    @Needs(on = Needs.Scope.ALL, depth = 2)
    static void cancelEndsOnlyTheReceiveWithThatContext(Rig rig, Side a, Side b) {
        Op kept = a.receive(blank(1));
        Op cancelled = a.receive(blank(1));
        assertThat(a.endpoint().cancel(new Object())).isFalse();
        assertThat(a.endpoint().cancel(cancelled)).isTrue();
        assertThat(a.endpoint().cancel(cancelled)).isFalse();
        assertThat(cancelled.endsAs(Status.CANCELLED))
                .returns(Operation.RECEIVE, Op.Result::operation)
                .returns(rig.is(EndpointType.MSG) ? a.peer() : null, Op.Result::peer);
        kept.staysPending();
    }

    @Rule({"2.11", "1.2"})
    @Needs(TAGGED)
    static void aCancelledReceiveMatchesNothing(Rig rig, Side a, Side b) {
        for (long ignore : new long[] {0, ANY_TAG}) {
            ByteBuffer untouched = blank(SMALL);
            Op cancelled = b.receiveTagged(untouched, 7, ignore);
            assertThat(b.endpoint().cancel(cancelled)).isTrue();
            cancelled.endsAs(Status.CANCELLED);
            Op send = a.sendTagged(payload(1, SMALL), 7);
            b.expectTagged(payload(1, SMALL), 7, 0);
            send.ok();
            assertThat(a.endpoint().cancel(send)).isFalse();
            assertSameBytes(untouched, blank(SMALL));
        }
    }

    @Rule("2.11")
    @Needs(value = Capability.FENCE, depth = 3)
    static void aSendThatHasNotStartedCanBeCancelled(Rig rig, Side a, Side b) {
        Op blocker = a.send(payload(1, LARGE));
        Op held = a.send(payload(2, SMALL), Options.FENCE);
        Op later = a.send(payload(3, SMALL));
        assertThat(a.endpoint().cancel(held)).isTrue();
        held.endsAs(Status.CANCELLED);
        b.expect(payload(1, LARGE));
        b.expect(payload(3, SMALL));
        blocker.ok();
        later.ok();
    }
}
