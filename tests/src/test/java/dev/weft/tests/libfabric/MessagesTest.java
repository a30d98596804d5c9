package dev.weft.tests.libfabric;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Hints;
import dev.weft.Options;
import dev.weft.Settings;
import dev.weft.Status;
import dev.weft.tests.libfabric.WeftSide.Done;
import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Messages between Weft and real libfabric. */
class MessagesTest {
    /** Around the inject limit, libfabric's least rendezvous limit and Weft's eager limit, and beyond any socket buffer. */
    private static final int[] SIZES = {0, 1, 256, 257, 16_360, 16_361, 65_536, 65_537, 6 << 20};

    private static final long TAG = 0x7123_4567_89ab_cdefL;
    private static final long DATA = 0x7edc_ba98_7654_3210L;

    @ParameterizedTest
    @MethodSource(Pair.ALL)
    void messagesOfEverySizeArriveWhole(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            for (int size : SIZES) {
                pair.checkWeftToC(size + 1, size);
                pair.checkCToWeft(size + 2, size);
            }
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.ALL)
    void remoteDataArrives(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            pair.c.tell("receive id=1 length=64");
            pair.endpoint.sendWithData(pair.peer, Payload.of(1, 20), DATA, "send");
            assertThat(pair.c.outcome(1)).isEqualTo(Payload.arrived(Payload.of(1, 20)) + " data=" + DATA);

            ByteBuffer buffer = ByteBuffer.allocate(20);
            pair.endpoint.receive(buffer, "receive");
            pair.c.tell("send id=2 length=20 data=" + DATA);
            assertThat(pair.weft.awaitOk("receive").data()).isEqualTo(DATA);
            assertThat(buffer).isEqualTo(Payload.of(2, 20));
        }
    }

    /** Where the release has rendezvous, Weft uses it above 64 KiB, and libfabric above its limit. */
    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void taggedMessagesOfEverySizeArriveWithDataAndAreAcknowledged(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            Options options = Options.DATA.and(Options.DELIVERY_COMPLETE);
            for (int size : SIZES) {
                ByteBuffer message = Payload.of(1, size);
                pair.c.tell("receive id=1 length=" + size + " tag=" + TAG);
                pair.endpoint.tagged().send(pair.peer, message, 0, size, TAG, DATA, options, "send");
                assertThat(pair.c.outcome(1)).isEqualTo(Payload.arrived(message) + " tag=" + TAG + " data=" + DATA);
                pair.weft.awaitOk("send");

                ByteBuffer buffer = ByteBuffer.allocate(size);
                pair.c.tell("send id=1 length=" + size + " tag=" + TAG + " data=" + DATA + " ack=1");
                pair.endpoint.tagged().receive(buffer, TAG, "receive");
                assertThat(pair.weft.awaitOk("receive"))
                        .extracting(Done::length, Done::tag, Done::data)
                        .containsExactly(size, TAG, DATA);
                assertThat(buffer).isEqualTo(message);
                assertThat(pair.c.outcome(1)).isEqualTo("done");
            }
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void largeTaggedMessagesMatchByTagInAnyOrder(Flavour flavour) throws Exception {
        int count = 12;
        int length = 100_000;
        try (Pair pair = new Pair(flavour)) {
            for (int tag = count; tag > 0; tag--) {
                pair.c.tell("receive id=" + (100 + tag) + " length=" + length + " tag=" + tag);
            }
            for (int tag = 1; tag <= count; tag++) {
                pair.c.tell("send id=" + tag + " length=" + length + " tag=" + tag + " ack=1");
                pair.endpoint.tagged().send(pair.peer, Payload.of(100 + tag, length), tag, -tag);
            }
            pair.weft.until("the last message", () -> pair.endpoint.tagged().peek(null, count, 0) != null);
            for (int tag = count; tag > 0; tag--) {
                ByteBuffer buffer = ByteBuffer.allocateDirect(length);
                pair.endpoint.tagged().receive(buffer, tag, tag);
                pair.weft.awaitOk(tag);
                pair.weft.awaitOk(-tag);
                assertThat(buffer).isEqualTo(Payload.of(tag, length));
                assertThat(pair.c.outcome(tag)).isEqualTo("done");
                assertThat(pair.c.outcome(100 + tag))
                        .isEqualTo(Payload.arrived(Payload.of(100 + tag, length)) + " tag=" + tag);
            }
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void anUnmatchedLargeMessageWaitsWithItsSenderOnlyUnderRendezvous(Flavour flavour) throws Exception {
        int length = 70_000;
        try (Pair pair = new Pair(flavour)) {
            pair.c.tell("send id=1 length=" + length + " tag=1 ack=1");
            pair.c.tell("send id=2 length=8 tag=2 ack=1");
            assertThat(pair.c.outcome(2)).isEqualTo("done");
            assertThat(pair.c.hasPrinted("op 1 done")).isEqualTo(!flavour.startsRendezvous());
            pair.endpoint.tagged().receive(ByteBuffer.allocate(length), 1, "receive");
            assertThat(pair.weft.awaitOk("receive").length()).isEqualTo(length);

            pair.endpoint.tagged().send(pair.peer, Payload.of(3, length), 3, "send");
            if (CPeer.isRelease117()) {
                pair.weft.awaitOk("send");
            } else {
                pair.checkAlive();
                assertThat(pair.weft.endsSoon("send")).isFalse();
            }
            pair.c.tell("receive id=3 tag=3 length=" + length);
            assertThat(pair.c.outcome(3)).isEqualTo(Payload.arrived(Payload.of(3, length)) + " tag=3");
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.ALL)
    void aConfirmedSendWaitsForLibfabricsAcknowledgement(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            pair.checkAlive();
            for (Options level : new Options[] {Options.TRANSMIT_COMPLETE, Options.DELIVERY_COMPLETE}) {
                // libfabric reads no untagged message before it has a receive for it.
                pair.endpoint.send(pair.peer, Payload.of(1, 9), 0, 9, 0, level, level);
                assertThat(pair.weft.endsSoon(level)).isFalse();
                pair.c.tell("receive id=1 length=9");
                pair.weft.awaitOk(level);
                assertThat(pair.c.outcome(1)).isEqualTo(Payload.arrived(Payload.of(1, 9)));
            }
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.ALL)
    void aLongMessageIsTruncatedAtWeftAndTheConnectionLives(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            ByteBuffer buffer = ByteBuffer.allocate(100);
            pair.endpoint.receive(buffer, "short");
            pair.c.tell("send id=1 length=300000 ack=1");
            assertThat(pair.weft.await("short"))
                    .extracting(Done::status, Done::length, Done::messageLength)
                    .containsExactly(Status.TRUNCATED, 100, 300_000);
            assertThat(buffer).isEqualTo(Payload.of(1, 100));
            assertThat(pair.c.outcome(1)).isEqualTo("done");
            pair.checkAlive();
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void aLongMessageIsTruncatedAtLibfabricAndThePeerWorksAfterwards(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            pair.c.tell("receive id=1 length=100 tag=5");
            pair.endpoint.tagged().send(pair.peer, Payload.of(1, 1000), 0, 1000, 5, 0, Options.DELIVERY_COMPLETE, 1);
            assertThat(pair.c.outcome(1)).isEqualTo("truncated");
            if (CPeer.isRelease117()) {
                assertThat(pair.weft.await(1).status()).isIn(Status.PEER_CLOSED, Status.PEER_FAILED);
                assertThat(pair.weft.events.poll()).isNotNull();
            } else {
                pair.weft.awaitOk(1);
            }
            pair.checkAlive();
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.ALL)
    void messagesBeyondTheByteBudgetAreHeldBackAndThenAllArrive(Flavour flavour) throws Exception {
        checkHeldBack(flavour, WeftSide.hints(flavour.type()).set(Settings.UNEXPECTED_BYTES, 10_000), 1000, 10);
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void messagesBeyondTheHeaderBudgetAreHeldBackAndThenAllArrive(Flavour flavour) throws Exception {
        checkHeldBack(flavour, WeftSide.hints(flavour.type()).set(Settings.UNEXPECTED_HEADERS, 0), 8, 64);
    }

    private static void checkHeldBack(Flavour flavour, Hints hints, int length, int fitting) throws Exception {
        int count = 200;
        try (Pair pair = new Pair(flavour, hints)) {
            for (int id = 1; id <= count; id++) {
                pair.c.tell("send id=" + id + " length=" + length + " ack=1");
            }
            assertThat(pair.c.outcome(fitting)).isEqualTo("done");
            pair.checkWeftToC(1000, 8);
            assertThat(pair.c.hasPrinted("op " + (fitting + 1) + " ")).isFalse();

            ByteBuffer buffer = ByteBuffer.allocate(length);
            for (int id = 1; id <= count; id++) {
                pair.endpoint.receive(buffer, id);
                pair.weft.awaitOk(id);
                assertThat(buffer).isEqualTo(Payload.of(id, length));
            }
            assertThat(pair.c.outcome(count)).isEqualTo("done");
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void injectsArriveThoughWeftClosesAtOnce(Flavour flavour) throws Exception {
        int count = 100;
        try (Pair pair = new Pair(flavour)) {
            for (int id = 1; id <= count; id++) {
                pair.c.tell("receive id=" + id + " length=200");
            }
            for (int id = 1; id <= count; id++) {
                ByteBuffer message = Payload.of(id, 200);
                pair.weft.until("room", () -> pair.endpoint.inject(pair.peer, message));
            }
            pair.endpoint.close();
            for (int id = 1; id <= count; id++) {
                assertThat(pair.c.outcome(id)).isEqualTo(Payload.arrived(Payload.of(id, 200)));
            }
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.MSG)
    void aTagTowardAMsgPeerIsUnsupportedAndTheConnectionLives(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            for (int length : new int[] {8, 100_000}) {
                pair.endpoint.tagged().send(pair.peer, Payload.of(1, length), 5, "tagged");
                assertThat(pair.weft.await("tagged").status()).isEqualTo(Status.UNSUPPORTED);
            }
            pair.checkAlive();
        }
    }
}
