package dev.weft.tests;

import static dev.weft.Capability.MULTI_RECV;
import static dev.weft.Capability.TAGGED;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weft.Operation;
import dev.weft.SharedReceiveQueue;
import dev.weft.Status;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** Buffers for many messages, and receive queues for many endpoints. */
final class ReceiveQueueCases {
    private ReceiveQueueCases() {}

    @Rule("2.9")
    @Needs(value = MULTI_RECV, depth = 3)
    static void messagesArePackedUntilTooLittleIsLeft(Rig rig, Side a, Side b) {
        for (boolean unexpected : new boolean[] {false, true}) {
            int[] lengths = {10, LARGE, 25};
            ByteBuffer buffer = blank(LARGE + 50).position(4);
            IntStream.of(lengths).forEach(length -> a.send(payload(length, length)));
            if (unexpected) {
                rig.settle();
            }
            Op many = receiveMany(b, buffer, 12);
            assertThat(many.ok().operation()).isEqualTo(Operation.MULTI_RECEIVE);
            assertThat(many.messages()).extracting(Op.Result::offset).containsExactlyInAnyOrder(4, 14, LARGE + 14);
            for (Op.Result message : many.messages()) {
                assertThat(message).returns(Status.OK, Op.Result::status).returns(b.peer(), Op.Result::peer);
                assertSameBytes(
                        buffer.slice(message.offset(), message.length()), payload(message.length(), message.length()));
            }
        }
    }

    @Rule("2.9")
    @Needs(MULTI_RECV)
    static void aMessageThatDoesNotFitGoesToTheNextReceive(Rig rig, Side a, Side b) {
        Op many = receiveMany(b, blank(100), 1);
        a.send(payload(1, 60));
        a.send(payload(2, 41));
        many.ok();
        assertThat(many.messages()).extracting(Op.Result::length).containsExactly(60);
        b.expect(payload(2, 41));
    }

    @Rule({"2.9", "2.5"})
    @Needs(MULTI_RECV)
    static void onlyAMessageLongerThanTheWholeBufferIsTruncated(Rig rig, Side a, Side b) {
        ByteBuffer buffer = blank(100);
        Op many = receiveMany(b, buffer, 1);
        a.send(payload(1, 101)).ok();
        many.ok();
        assertThat(many.messages()).extracting(Op.Result::status).containsExactly(Status.TRUNCATED);
        assertSameBytes(buffer, payload(1, 100));
    }

    @Rule({"2.9", "2.11"})
    @Needs(MULTI_RECV)
    static void oneBufferTakesMoreMessagesThanAnyLimit(Rig rig, Side a, Side b) {
        ByteBuffer buffer = blank(8 * 301);
        Op many = receiveMany(b, buffer, 8);
        ByteBuffer all = payload(1, 8 * 300);
        IntStream.range(0, 300).forEach(i -> a.inject(all.slice(8 * i, 8)));
        rig.until("300 messages", () -> many.messages().size() == 300);
        assertThat(b.endpoint().cancel(many)).isTrue();
        assertThat(many.endsAs(Status.CANCELLED).operation()).isEqualTo(Operation.MULTI_RECEIVE);
        assertSameBytes(buffer.limit(8 * 300), all);
    }

    @Rule("2.12")
    @Needs(TAGGED)
    static void aSharedQueueMatchesForAllItsEndpoints(Rig rig) {
        Host server = rig.host();
        SharedReceiveQueue shared = server.domain.openReceiveQueue(server.completions);
        for (Rig.Pair pair : List.of(client(rig, server, shared), client(rig, server, shared))) {
            for (int length : new int[] {SMALL, LARGE}) {
                pair.a().send(payload(1, length));
                Op.Result plain = Side.expect(payload(1, length), into -> rig.post(op -> shared.receive(into, op)));
                assertThat(requireNonNull(plain.peer()).endpoint())
                        .isSameAs(pair.b().endpoint());
                pair.a().sendTagged(payload(2, length), 9);
                Side.expect(
                        payload(2, length),
                        into -> rig.post(op -> shared.tagged().receive(into, 9, op)));
            }
        }
    }

    @Rule("2.12")
    static void aReceivePostedOnOneEndpointServesAnother(Rig rig) {
        Host server = rig.host();
        SharedReceiveQueue shared = server.domain.openReceiveQueue(server.completions);
        Rig.Pair first = client(rig, server, shared);
        Rig.Pair second = client(rig, server, shared);
        assertThat(second.a().reach(first.b()).peer()).isSameAs(second.b().peer());
    }

    @Rule({"2.12", "6.1"})
    static void aSharedQueueOutlivesAnEndpointAndClosesTheRest(Rig rig) {
        Host server = rig.host();
        SharedReceiveQueue shared = server.domain.openReceiveQueue(server.completions);
        Rig.Pair first = client(rig, server, shared);
        Rig.Pair second = client(rig, server, shared);
        Op survivor = rig.post(op -> shared.receive(blank(SMALL), op));
        first.b().close();
        second.a().send(blank(SMALL));
        survivor.ok();
        Op pending = rig.post(op -> shared.receive(blank(SMALL), op));
        rig.lend(server, shared::close).join();
        pending.endsAs(Status.CANCELLED);
        assertThatIllegalStateException().isThrownBy(() -> second.b().send(blank(1)));
    }

    private static Rig.Pair client(Rig rig, Host server, SharedReceiveQueue shared) {
        Host client = rig.host();
        return rig.join(client, client.options(), server, server.options().sharing(shared));
    }

    private static Op receiveMany(Side side, ByteBuffer buffer, int minFreeBytes) {
        return side.rig().post(op -> side.endpoint().receiveMany(buffer, minFreeBytes, op.receivingMany()));
    }
}
