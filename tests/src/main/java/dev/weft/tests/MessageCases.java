package dev.weft.tests;

import static dev.weft.Capability.PEEK;
import static dev.weft.Capability.REMOTE_CQ_DATA;
import static dev.weft.Capability.SOURCE;
import static dev.weft.Capability.TAGGED;
import static dev.weft.TaggedReceiver.ANY_TAG;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Options;
import dev.weft.Status;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;

/** What a message carries, at every size and in every form. */
final class MessageCases {
    private MessageCases() {}

    @Rule("2.1")
    @Needs(on = Needs.Scope.RELIABLE)
    static void everySizeArrivesInAPostedReceive(Rig rig, Side a, Side b) {
        for (int length : Payloads.sizesUpTo(rig.info.offer().maxMessageBytes())) {
            ByteBuffer message = payload(length, length);
            ByteBuffer into = blank(length + 1);
            Op receive = b.receive(into);
            a.send(message).ok();
            assertThat(receive.ok().length()).isEqualTo(length);
            assertThat(into.get(length)).as("the byte after the message").isZero();
            assertSameBytes(into.limit(length), message);
        }
    }

    @Rule({"2.1", "2.6"})
    @Needs({TAGGED, PEEK})
    static void everySizeArrivesBeforeItsReceive(Rig rig, Side a, Side b) {
        for (int length : Payloads.sizesUpTo(LARGE)) {
            ByteBuffer message = payload(length, length);
            Op send = a.sendTagged(message, length);
            assertThat(b.awaitUnexpected(length).length()).isEqualTo(length);
            b.expectTagged(message, length, 0);
            send.ok();
        }
    }

    @Rule("2.1")
    @Needs(on = Needs.Scope.RELIABLE)
    static void largeMessagesCrossInBothDirectionsAtOnce(Rig rig, Side a, Side b) {
        int length = 4 << 20;
        ByteBuffer atA = blank(length);
        ByteBuffer atB = blank(length);
        List.of(a.receive(atA), b.receive(atB), a.send(payload(1, length)), b.send(payload(2, length)))
                .forEach(Op::ok);
        assertSameBytes(atB, payload(1, length));
        assertSameBytes(atA, payload(2, length));
    }

    @Rule("2.1")
    @Needs({TAGGED, REMOTE_CQ_DATA, SOURCE})
    static void aMessageCarriesItsSourceTagAndData(Rig rig, Side a, Side b) {
        for (int length : new int[] {0, SMALL, LARGE}) {
            for (long bits : new long[] {0, -1, 0x8123456789abcdefL}) {
                ByteBuffer message = payload(1, length);
                rig.post(op -> a.endpoint().tagged().sendWithData(a.peer(), message, ~bits, bits, op));
                assertThat(b.expectTagged(message, 0, ANY_TAG))
                        .returns(b.peer(), Op.Result::peer)
                        .returns(~bits, Op.Result::tag)
                        .returns(OptionalLong.of(bits), Op.Result::data);
                rig.post(op -> a.endpoint().sendWithData(a.peer(), message, bits, op));
                assertThat(b.expect(message).data()).hasValue(bits);
            }
        }
    }

    @Rule({"2.1", "1.6"})
    @Needs({TAGGED, REMOTE_CQ_DATA})
    static void dataCountsOnlyWithItsOption(Rig rig, Side a, Side b) {
        for (Options options : List.of(Options.INJECT.and(Options.DATA), Options.INJECT, Options.NONE)) {
            rig.post(op -> a.endpoint().tagged().send(a.peer(), payload(1, 8), 0, 8, 5, 77, op.with(options), op));
            assertThat(b.expectTagged(payload(1, 8), 5, 0).data())
                    .isEqualTo(options.has(Options.DATA) ? OptionalLong.of(77) : OptionalLong.empty());
        }
    }

    @Rule("2.5")
    static void truncationFailsOnlyThatReceive(Rig rig, Side a, Side b) throws IOException {
        for (int[] sizes : new int[][] {{1, 0}, {SMALL, SMALL - 1}, {60_000, 10}, {LARGE, 0}, {LARGE, LARGE - 1}}) {
            for (boolean unexpected : new boolean[] {false, true}) {
                ByteBuffer into = BufferKind.HEAP.holding(rig, blank(sizes[1]));
                Op send = a.send(payload(1, sizes[0]));
                if (unexpected) {
                    rig.settle();
                }
                assertThat(b.receive(into).endsAs(Status.TRUNCATED))
                        .returns(sizes[1], Op.Result::length)
                        .returns(sizes[0], Op.Result::messageLength);
                BufferKind.assertHolds(into, payload(1, sizes[1]));
                send.ok();
                a.reach(b);
            }
        }
    }

    @Rule("2.8")
    @Needs(TAGGED)
    static void arraysOfBuffersAreGatheredAndScattered(Rig rig, Side a, Side b) {
        for (int length : new int[] {SMALL, 20_000, LARGE}) {
            ByteBuffer into = ByteBuffer.allocateDirect(length);
            ByteBuffer[] scatter = Payloads.split(into, 0, 7, length / 2);
            ByteBuffer[] gather = Payloads.split(payload(length, length), 1, 1, length / 3, length - 1);
            Op receive = rig.post(op -> b.endpoint().tagged().receive(null, scatter, 4, 0, op));
            Arrays.fill(scatter, blank(length));
            Op send = rig.post(op -> a.endpoint().tagged().send(a.peer(), gather, 4, 0, Options.NONE, op));
            Arrays.fill(gather, blank(length));
            assertThat(send.ok().length()).isEqualTo(length);
            assertThat(receive.ok()).returns(length, Op.Result::length).returns(0, Op.Result::offset);
            assertSameBytes(into, payload(length, length));
        }
    }

    @Rule({"2.8", "2.5"})
    static void anArrayMeetsAPlainBuffer(Rig rig, Side a, Side b) {
        for (ByteBuffer[] gather : List.of(new ByteBuffer[0], Payloads.split(payload(1, SMALL), 9))) {
            rig.post(op -> a.endpoint().send(a.peer(), gather, 0, Options.NONE, op));
            b.expect(payload(1, gather.length == 0 ? 0 : SMALL));
        }
        ByteBuffer into = blank(30);
        a.send(payload(2, SMALL));
        rig.post(op -> b.endpoint().receive(null, Payloads.split(into, 11), op)).endsAs(Status.TRUNCATED);
        assertSameBytes(into, payload(2, 30));
    }
}
