package dev.weft.kit.wire;

import static dev.weft.kit.wire.Frame.CONFIRM;
import static dev.weft.kit.wire.Frame.DATA;
import static dev.weft.kit.wire.Frame.LAST;
import static dev.weft.kit.wire.Frame.TAGGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Status;
import dev.weft.kit.wire.Frame.Kind;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The headers of libfabric's wire, byte for byte, in words of 8 bytes. */
class LibfabricCodecTest {
    private static final String ACK = "0300000002001000 1000000000000000";
    private static final String RESPONSE = "0303000000001000 1400000000000000";
    private static final String RTS_1 = "0305000001002000 2000000000000000 0900000000000000 e93f000000000000";
    private static final String CTS_1 = "0306000001001000 1000000000000000";
    private static final String DATA_1 = "0307000001001000 f93f000000000000";
    private static final int OFFERED_BYTES = 16_361;

    private final LibfabricCodec codec = new LibfabricCodec(true, true);

    static Frame frame(Kind kind, int flags, long id, int payloadBytes) {
        Frame frame = new Frame();
        frame.reset(kind, flags, id);
        frame.payloadBytes = payloadBytes;
        return frame;
    }

    private static Frame offer(int flags, long id) {
        Frame offer = frame(Kind.OFFER, TAGGED | flags, id, 0);
        offer.tag = 9;
        offer.data = 0xd1d2;
        offer.length = OFFERED_BYTES;
        return offer;
    }

    private String encode(Frame frame) throws ProtocolException {
        ByteBuffer out = ByteBuffer.allocate(3 + Frame.MAX_HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        int bytes = codec.encode(frame, out, 3);
        return HexFormat.of().formatHex(out.array(), 3, 3 + bytes).replaceAll(".{16}(?=.)", "$0 ");
    }

    private Frame decode(String hex) throws ProtocolException {
        ByteBuffer in = ByteBuffer.wrap(HexFormat.of().parseHex("ffffff" + hex.replace(" ", "")))
                .order(ByteOrder.LITTLE_ENDIAN);
        Frame frame = new Frame();
        assertThat(codec.decode(in, 3, in.limit() - 3, frame)).isEqualTo(in.limit() - 3);
        return frame;
    }

    private void checkRefused(String hex, String reason) {
        assertThatThrownBy(() -> decode(hex))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining(reason);
    }

    private static void check(Frame frame, Kind kind, int flags, int payloadBytes) {
        assertThat(frame)
                .extracting(f -> f.kind, f -> f.flags, f -> f.payloadBytes)
                .containsExactly(kind, flags, payloadBytes);
    }

    @Test
    void messageThatWantsAnAck() throws ProtocolException {
        String bytes = "0300040000001000 1400000000000000";
        assertThat(encode(frame(Kind.MESSAGE, CONFIRM, 1, 4))).isEqualTo(bytes);
        check(decode(bytes), Kind.MESSAGE, CONFIRM, 4);
    }

    @Test
    void taggedMessageWithData() throws ProtocolException {
        String bytes = "0301010000002000 2400000000000000 d2d1000000000000 3412000000000000";
        Frame read = decode(bytes);
        check(read, Kind.MESSAGE, TAGGED | DATA, 4);
        assertThat(read.data).isEqualTo(0xd1d2);
        assertThat(read.tag).isEqualTo(0x1234);
        assertThat(encode(read)).isEqualTo(bytes);
    }

    @Test
    void write() throws ProtocolException {
        String bytes = "0304000000012800 2c00000000000000 0001000000000000 0400000000000000 5500000000000000";
        Frame read = decode(bytes);
        check(read, Kind.WRITE, LAST, 4);
        assertThat(read.ranges)
                .extracting(Ranges::count, r -> r.offset(0), r -> r.length(0), r -> r.key(0))
                .containsExactly(1, 0x100L, 4, 0x55L);
        assertThat(encode(read)).isEqualTo(bytes);
    }

    @Test
    void readAndResponse() throws ProtocolException {
        String bytes = "0302000000012800 2800000000000000 0001000000000000 0400000000000000 5500000000000000";
        Frame read = decode(bytes);
        check(read, Kind.READ, 0, 0);
        assertThat(encode(read)).isEqualTo(bytes);
        assertThat(encode(frame(Kind.RESULT, LAST, 0, 4))).isEqualTo("0303000000001001 1400000000000000");
        check(decode(RESPONSE), Kind.RESULT, LAST, 4);
    }

    @Test
    void ackAndFlush() throws ProtocolException {
        assertThat(encode(frame(Kind.REPLY, 0, 77, 0))).isEqualTo(ACK);
        assertThat(encode(frame(Kind.WRITE, CONFIRM | LAST, 1, 0))).isEqualTo("0304040000001001 1000000000000000");
    }

    @Test
    void acksAndResponsesEachGoToTheOldestThatAwaitsOne() throws ProtocolException {
        encode(frame(Kind.MESSAGE, CONFIRM, 1, 0));
        encode(frame(Kind.READ, 0, 2, 0));
        encode(frame(Kind.MESSAGE, 0, 3, 0));
        encode(frame(Kind.WRITE, CONFIRM | LAST, 4, 0));
        encode(frame(Kind.READ, 0, 5, 0));
        assertThat(decode(ACK).id).isEqualTo(1);
        assertThat(decode(ACK).id).isEqualTo(4);
        checkRefused(ACK, "an acknowledgement that nothing awaits");
        assertThat(decode(RESPONSE).id).isEqualTo(2);
        assertThat(decode(RESPONSE).id).isEqualTo(5);
        checkRefused(RESPONSE, "a read response that nothing awaits");
    }

    @Test
    void ourRendezvousIsAcknowledgedInTheOrderOfItsData() throws ProtocolException {
        assertThat(encode(offer(DATA | CONFIRM, 41)))
                .isEqualTo("0305050001002800 2800000000000000 d2d1000000000000 0900000000000000 e93f000000000000");
        checkRefused(ACK, "nothing awaits");
        encode(frame(Kind.MESSAGE, CONFIRM, 42, 0));
        assertThat(decode(CTS_1))
                .extracting(f -> f.kind, f -> f.id, f -> f.length)
                .containsExactly(Kind.PULL, 41L, OFFERED_BYTES);
        checkRefused(CTS_1, "a clear-to-send that nothing awaits");
        // The flags are repeated, but the word of remote data is not.
        assertThat(encode(frame(Kind.BODY, CONFIRM | LAST, 41, OFFERED_BYTES)))
                .isEqualTo("0307050001001002 f93f000000000000");
        assertThat(decode(ACK).id).isEqualTo(42);
        assertThat(decode(ACK).id).isEqualTo(41);
    }

    @Test
    void theirRendezvousTakesItsFlagsFromTheReadyToSend() throws ProtocolException {
        Frame offer = decode("0305050001002800 2800000000000000 d2d1000000000000 0900000000000000 e93f000000000000");
        check(offer, Kind.OFFER, TAGGED | DATA | CONFIRM, 0);
        assertThat(offer)
                .extracting(f -> f.data, f -> f.tag, f -> f.length)
                .containsExactly(0xd1d2L, 9L, OFFERED_BYTES);
        assertThat(encode(frame(Kind.PULL, 0, offer.id, 0))).isEqualTo(CTS_1);
        Frame body = decode(DATA_1);
        check(body, Kind.BODY, LAST | CONFIRM, OFFERED_BYTES);
        assertThat(body.id).isEqualTo(offer.id);
        check(decode(RTS_1), Kind.OFFER, TAGGED, 0);
    }

    @Test
    void slotsRunFrom1To254AndAreUsedAgain() throws ProtocolException {
        for (int slot = 1; slot <= 254; slot++) {
            assertThat(codec.canOffer(TAGGED)).isTrue();
            assertThat(encode(offer(0, 1000 + slot))).startsWith(String.format("03050000%02x", slot));
        }
        assertThat(codec.canOffer(TAGGED)).isFalse();
        assertThat(decode("03060000c8001000 1000000000000000").id).isEqualTo(1200);
        encode(frame(Kind.BODY, LAST, 1200, OFFERED_BYTES));
        assertThat(codec.canOffer(TAGGED)).isTrue();
        assertThat(encode(offer(0, 2000))).startsWith("03050000c8");
    }

    @Test
    void rendezvousNeedsATagAndAgreement() {
        assertThat(codec.canOffer(0)).isFalse();
        LibfabricCodec old = new LibfabricCodec(true, false);
        assertThat(old.canOffer(TAGGED)).isFalse();
        ByteBuffer rts =
                ByteBuffer.wrap(HexFormat.of().parseHex(RTS_1.replace(" ", ""))).order(ByteOrder.LITTLE_ENDIAN);
        assertThatThrownBy(() -> old.decode(rts, 0, rts.limit(), new Frame())).hasMessageContaining("not agreed");
    }

    @Test
    void aSlotInUseIsRefused() throws ProtocolException {
        decode(RTS_1);
        checkRefused(RTS_1, "slot is in use");
    }

    @Test
    void rendezvousDataBeforeItsClearToSendIsRefused() throws ProtocolException {
        decode(RTS_1);
        checkRefused(DATA_1, "rendezvous data that nothing awaits");
    }

    @Test
    void rendezvousDataOfAnotherLengthIsRefused() throws ProtocolException {
        encode(frame(Kind.PULL, 0, decode(RTS_1).id, 0));
        checkRefused("0307000001001000 fa3f000000000000", "rendezvous data that nothing awaits");
    }

    @ParameterizedTest
    @CsvSource({
        "0400000000001000 1000000000000000, another version",
        "0300000000000f00 1000000000000000, outside 16 to 120",
        "0300000000007900 7900000000000000, outside 16 to 120",
        "0300000000001000 0f00000000000000, no buffer can hold",
        "0300000000001000 1000008000000000, no buffer can hold",
        "0300000000001000 0000000000000080, no buffer can hold",
        "0308000000001000 1000000000000000, unknown operation 8",
        "0301000000001000 1000000000000000, too short",
        "0300010000001000 1000000000000000, too short",
        "0304000000011000 1000000000000000, too short",
        "0305000001001800 1800000000000000 0900000000000000, too short",
        "0302000000051000 1000000000000000, more than 4 segments",
        "0302000000012800 2800000000000000 0000000000000000 0000008000000000 5500000000000000, no buffer can hold",
        "0305000001002000 2000000000000000 0900000000000000 ffffffffffffffff, no buffer can hold",
        CTS_1 + ", a clear-to-send that nothing awaits",
        DATA_1 + ", rendezvous data that nothing awaits"
    })
    void anIllegalHeaderIsRefused(String hex, String reason) {
        checkRefused(hex, reason);
    }

    @Test
    void whatLibfabricLeavesUntidyIsIgnored() throws ProtocolException {
        // A stale segment count, any sequence number, an unknown flag and a surplus word.
        check(decode("0300004000c818ab 1c00000000000000 ffffffffffffffff"), Kind.MESSAGE, 0, 4);
        check(decode("0304080000001000 1000000000000000"), Kind.WRITE, LAST | CONFIRM, 0);
        check(decode("0302050000001000 1000000000000000"), Kind.READ, 0, 0);
    }

    @Test
    void theSequenceNumberCountsOnlyFramesThatAreSent() throws ProtocolException {
        for (int i = 0; i < 300; i++) {
            assertThat(encode(frame(Kind.MESSAGE, 0, 0, 0))).startsWith(String.format("03000000000010%02x", i % 256));
            for (Kind needless : new Kind[] {Kind.CREDIT, Kind.NEED, Kind.GOODBYE}) {
                assertThat(encode(frame(needless, 0, 0, 0))).isEmpty();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"REPLY", "RESULT", "BODY"})
    void aFailureIsNeverSentAsASuccess(Kind kind) {
        Frame failure = frame(kind, 0, 1, 0);
        failure.status = Status.BAD_KEY;
        assertThatThrownBy(() -> encode(failure))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining(Status.BAD_KEY.description());
    }

    @ParameterizedTest
    @EnumSource(names = {"ATOMIC", "MAP"})
    void whatTheWireLacksIsNeverEncoded(Kind kind) {
        assertThat(codec.traits().kinds()).doesNotContain(kind);
        assertThatThrownBy(() -> encode(frame(kind, 0, 1, 0))).isInstanceOf(ProtocolException.class);
    }
}
