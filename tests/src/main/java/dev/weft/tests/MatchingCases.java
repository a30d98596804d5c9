package dev.weft.tests;

import static dev.weft.Capability.DIRECTED_RECV;
import static dev.weft.Capability.PEEK;
import static dev.weft.Capability.REMOTE_CQ_DATA;
import static dev.weft.Capability.TAGGED;
import static dev.weft.TaggedReceiver.ANY_TAG;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weft.ClaimedMessage;
import dev.weft.Envelope;
import dev.weft.Tagged;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Which message meets which receive. */
final class MatchingCases {
    private static final int[] MIXED_LENGTHS = {SMALL, LARGE, 1, 40_000, 70_000, 8};

    private MatchingCases() {}

    @Rule("2.2")
    @Needs(on = Needs.Scope.RELIABLE, depth = 6)
    static void postedReceivesFillInTheOrderSent(Rig rig, Side a, Side b) {
        List<ByteBuffer> buffers =
                IntStream.of(MIXED_LENGTHS).mapToObj(length -> blank(LARGE)).toList();
        List<Op> receives = buffers.stream().map(b::receive).toList();
        IntStream.of(MIXED_LENGTHS).forEach(length -> a.send(payload(length, length)));
        for (int i = 0; i < MIXED_LENGTHS.length; i++) {
            assertSameBytes(
                    buffers.get(i).limit(receives.get(i).ok().length()), payload(MIXED_LENGTHS[i], MIXED_LENGTHS[i]));
        }
    }

    @Rule("2.2")
    @Needs(depth = 6)
    static void unexpectedMessagesMatchInTheOrderSent(Rig rig, Side a, Side b) {
        IntStream.of(MIXED_LENGTHS).forEach(length -> a.send(payload(length, length)));
        rig.settle();
        IntStream.of(MIXED_LENGTHS).forEach(length -> b.expect(payload(length, length)));
    }

    @Rule({"2.2", "2.3"})
    @Needs(value = TAGGED, depth = 4)
    static void theOldestReceiveWinsWhateverItsMask(Rig rig, Side a, Side b) {
        List<Op> receives = LongStream.of(0, ANY_TAG, 0, 0xf0)
                .mapToObj(ignore -> b.receiveTagged(blank(SMALL), 5, ignore))
                .toList();
        IntStream.range(0, 4).forEach(length -> a.sendTagged(blank(length), 5));
        assertThat(receives.stream().map(receive -> receive.ok().length())).containsExactly(0, 1, 2, 3);
    }

    @Rule({"2.2", "2.3"})
    @Needs(
            value = {TAGGED, PEEK},
            depth = 5)
    static void aMaskTakesTheOldestMessageThatFitsIt(Rig rig, Side a, Side b) {
        long high = Long.MIN_VALUE;
        long[] tags = {0x21, high | 0x12, 0x13, 0x11, 0x22};
        LongStream.of(tags).forEach(tag -> a.sendTagged(blank(0), tag));
        b.awaitUnexpected(0x22);
        assertThat(b.expectTagged(blank(0), 0x1f, 0x0f).tag()).isEqualTo(0x13);
        assertThat(b.expectTagged(blank(0), 0x02, 0xf0).tag()).isEqualTo(0x22);
        assertThat(b.expectTagged(blank(0), 0x10, high | 0x0f).tag()).isEqualTo(high | 0x12);
        assertThat(b.expectTagged(blank(0), 0x77, ANY_TAG).tag()).isEqualTo(0x21);
        assertThat(b.expectTagged(blank(0), 0x11, 0).tag()).isEqualTo(0x11);
    }

    @Rule("2.3")
    @Needs(value = TAGGED, depth = 65)
    static void eachOfThe64BitsCounts(Rig rig, Side a, Side b) {
        List<Op> receives = IntStream.range(0, 64)
                .mapToObj(bit -> b.receiveTagged(blank(64), 1L << bit, 0))
                .toList();
        for (int bit = 63; bit >= 0; bit--) {
            a.sendTagged(blank(bit), 1L << bit);
            assertThat(receives.get(bit).ok().length()).isEqualTo(bit);
        }
    }

    @Rule("2.3")
    @Needs(value = TAGGED, depth = 2)
    static void taggedAndUntaggedNeverMeet(Rig rig, Side a, Side b) {
        Op anyTag = b.receiveTagged(blank(SMALL), 0, ANY_TAG);
        a.reach(b);
        a.sendTagged(blank(3), 0);
        assertThat(anyTag.ok().length()).isEqualTo(3);
        Op untagged = b.receive(blank(SMALL));
        a.sendTagged(payload(1, 4), 0);
        b.expectTagged(payload(1, 4), 0, 0);
        untagged.staysPending();
    }

    @Rule("2.4")
    @Needs(
            value = {TAGGED, DIRECTED_RECV},
            on = Needs.Scope.RDM,
            depth = 2)
    static void aDirectedReceiveWaitsForItsPeer(Rig rig, Side a, Side b) {
        Side stranger = rig.dial(b.endpoint().address(), options -> options);
        Op directed = rig.post(op -> b.endpoint().tagged().receive(b.peer(), blank(SMALL), 1, 0, op));
        stranger.sendTagged(payload(2, 2), 1);
        directed.staysPending();
        a.sendTagged(blank(1), 1);
        assertThat(directed.ok()).returns(1, Op.Result::length).returns(b.peer(), Op.Result::peer);
        assertThat(b.expectTagged(payload(2, 2), 1, 0).peer()).isNotSameAs(b.peer());
    }

    @Rule("2.4")
    @Needs(value = DIRECTED_RECV, on = Needs.Scope.RDM)
    static void aDirectedReceivePassesOverOthersMessages(Rig rig, Side a, Side b) {
        rig.dial(b.endpoint().address(), options -> options).send(payload(2, 2));
        rig.settle();
        a.send(payload(1, 1));
        Side.expect(payload(1, 1), b::receiveFromPeer);
        b.expect(payload(2, 2));
    }

    @Rule("2.6")
    @Needs(value = TAGGED, depth = 20)
    static void theLastUnexpectedMessageCanBeReceivedFirst(Rig rig, Side a, Side b) {
        List<Op> sends = IntStream.range(0, 20)
                .mapToObj(tag -> a.sendTagged(payload(tag, tag * 5000), tag))
                .toList();
        for (int tag = 19; tag >= 0; tag--) {
            b.expectTagged(payload(tag, tag * 5000), tag, 0);
        }
        sends.forEach(Op::ok);
    }

    @Rule("2.10")
    @Needs({TAGGED, PEEK, REMOTE_CQ_DATA})
    static void peekDescribesAMessageAndLeavesIt(Rig rig, Side a, Side b) {
        Tagged tagged = b.endpoint().tagged();
        assertThat(tagged.peek(null, 0, ANY_TAG)).isNull();
        assertThat(tagged.claim(null, 0, ANY_TAG)).isNull();
        for (int length : new int[] {SMALL, LARGE}) {
            rig.post(op -> a.endpoint().tagged().sendWithData(a.peer(), payload(1, length), 6, 42, op));
            Envelope expected = new Envelope(b.peer(), 6, length, OptionalLong.of(42));
            assertThat(b.awaitUnexpected(6)).isEqualTo(expected);
            assertThat(tagged.peek(b.peer(), 7, 1)).isEqualTo(expected);
            assertThat(tagged.peek(null, 7, 0)).isNull();
            b.expectTagged(payload(1, length), 6, 0);
            assertThat(tagged.peek(null, 0, ANY_TAG)).isNull();
        }
    }

    @Rule("2.10")
    @Needs(
            value = {TAGGED, PEEK},
            depth = 2)
    static void aClaimedMessageIsHiddenUntilItIsReceived(Rig rig, Side a, Side b) {
        for (int length : new int[] {SMALL, LARGE}) {
            a.sendTagged(payload(1, length), 6);
            a.sendTagged(payload(2, 9), 6);
            ClaimedMessage claimed =
                    rig.await("a claim", () -> b.endpoint().tagged().claim(null, 6, 0));
            assertThat(claimed.envelope()).isEqualTo(new Envelope(b.peer(), 6, length, OptionalLong.empty()));
            b.expectTagged(payload(2, 9), 6, 0);
            Side.expect(payload(1, length), into -> rig.post(op -> claimed.receive(into, op)));
            assertThatIllegalStateException().isThrownBy(claimed::discard);
        }
    }

    @Rule({"2.10", "2.7"})
    @Needs({TAGGED, PEEK})
    static void aDiscardedMessageSucceedsAndFreesItsPlace(Rig rig, Side a, Side b) {
        for (int round = 0; round < 150; round++) {
            Op send = a.sendTagged(blank(round % 50 == 0 ? LARGE : SMALL), 6);
            ClaimedMessage claimed =
                    rig.await("a claim", () -> b.endpoint().tagged().claim(null, 6, 0));
            claimed.discard();
            send.ok();
            assertThatIllegalStateException().isThrownBy(() -> claimed.receive(blank(SMALL), null));
        }
        assertThat(b.endpoint().tagged().peek(null, 0, ANY_TAG)).isNull();
    }
}
