package dev.weft.kit.setup;

import static dev.weft.EndpointType.MSG;
import static dev.weft.EndpointType.RDM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Address;
import dev.weft.EndpointType;
import dev.weft.FabricException;
import dev.weft.kit.link.Link;
import dev.weft.kit.wire.Frame;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibfabricSetupTest {
    private static final Address ADDRESS = Address.parse("sockets://127.0.0.1:44461");
    private static final Link.TcpEnds ENDS = ends("127.0.0.1", "127.0.0.2");
    private static final byte[] REQUEST = bytes("0100a65d00002885");

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex);
    }

    private static Link.TcpEnds ends(String local, String remote) {
        return new Link.TcpEnds(new InetSocketAddress(local, 1), new InetSocketAddress(remote, 2));
    }

    private static Introduction self(EndpointType type) {
        return new Introduction(type, ADDRESS, 0x28dbL << 1, true, 0, 0, ByteBuffer.wrap(bytes("6869")));
    }

    private static SetupMessage message(int type, byte[] data) {
        return SetupMessage.ofLibfabric(type, data);
    }

    @Test
    void theHeaderIsLibfabrics() {
        String zeros = "00".repeat(20);
        assertThat(message(SetupMessage.REQUEST, bytes("6869")).bytes().array())
                .isEqualTo(bytes("03000002" + zeros + "0100000000000000" + "6869"));
        assertThat(message(SetupMessage.REJECT, bytes("6869")).bytes().array())
                .isEqualTo(bytes("03060002" + zeros + "0000000000000000" + "6869"));
    }

    @Test
    void anRdmRequestNamesTheListeningPortAndTheIncarnation() {
        assertThat(LibfabricSetup.requestData(self(RDM))).isEqualTo(bytes("0100adad000028db"));
    }

    @Test
    void msgDataIsTheApplications() {
        assertThat(LibfabricSetup.requestData(self(MSG))).isEqualTo(bytes("6869"));
        assertThat(LibfabricSetup.acceptData(self(MSG), REQUEST)).isEqualTo(bytes("6869"));
        Refusal no = new Refusal(Refusal.Kind.REJECTED, "", ByteBuffer.wrap(bytes("6e6f")));
        assertThat(LibfabricSetup.rejectData(MSG, no, REQUEST)).isEqualTo(bytes("6e6f"));
    }

    @ParameterizedTest
    @CsvSource({"0000, 0000", "0100, 8100", "02fe, 8100"})
    void anRdmAcceptAgreesToNoMoreThanVersion1(String asked, String answered) {
        assertThat(LibfabricSetup.acceptData(self(RDM), bytes(asked + "a65d00002885")))
                .isEqualTo(bytes(answered + "a65d000028db"));
    }

    @ParameterizedTest
    @CsvSource({"RDM, 81, true, true", "RDM, 01, true, false", "RDM, 00, true, false", "MSG, 81, false, false"})
    void onlyARealAnswerOfAnRdmPeerAllowsRendezvous(EndpointType type, String version, boolean tags, boolean offers) {
        byte[] accept = bytes(version + "00a65d00002885");
        assertThat(LibfabricSetup.codec(type, accept).traits().tags()).isEqualTo(tags);
        assertThat(LibfabricSetup.codec(type, accept).canOffer(Frame.TAGGED)).isEqualTo(offers);
    }

    @Test
    void anEchoingRejectMeansDialAgainAndAnyOtherNever() throws ProtocolException {
        assertThat(LibfabricSetup.rejectData(RDM, Refusal.of(Refusal.Kind.NOT_NOW, "busy"), REQUEST))
                .isEqualTo(REQUEST);
        assertThat(LibfabricSetup.refusal(self(RDM), message(SetupMessage.REJECT, REQUEST))
                        .kind())
                .isEqualTo(Refusal.Kind.NOT_NOW);
        assertThat(LibfabricSetup.refusal(self(RDM), message(SetupMessage.REJECT, new byte[0]))
                        .kind())
                .isEqualTo(Refusal.Kind.INCOMPATIBLE);
    }

    @Test
    void theProcessIdTellsARestartedPeer() throws ProtocolException {
        assertThat(LibfabricSetup.introduction(message(SetupMessage.REQUEST, REQUEST), RDM, ADDRESS, ENDS))
                .extracting(Introduction::incarnation, Introduction::answersHeartbeats)
                .containsExactly(0x2885L, false);
    }

    @ParameterizedTest
    @CsvSource({
        "RDM, 24, 127.0.0.2 is libfabric's ofi_rxm",
        "RDM, 0, MSG endpoint",
        "RDM, 7, MSG endpoint",
        "DGRAM, 8, no DGRAM endpoints"
    })
    void aPeerOfAnotherKindIsNamed(EndpointType type, int dataBytes, String reason) {
        SetupMessage request = message(SetupMessage.REQUEST, new byte[dataBytes]);
        assertThatThrownBy(() -> LibfabricSetup.introduction(request, type, ADDRESS, ENDS))
                .isInstanceOf(FabricException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aBigEndianPeerTooMuchDataAndALinkThatIsNotTcpAreRefused() {
        SetupMessage request = message(SetupMessage.REQUEST, new byte[257]);
        assertThatThrownBy(() -> LibfabricSetup.introduction(request, MSG, ADDRESS, ENDS))
                .hasMessageContaining("257 bytes");
        assertThatThrownBy(() -> LibfabricSetup.introduction(request, MSG, ADDRESS, null))
                .hasMessageContaining("not Weft");
        request.bytes().putLong(24, 1);
        assertThatThrownBy(() -> LibfabricSetup.introduction(request, MSG, ADDRESS, ENDS))
                .hasMessageContaining("big-endian");
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, 127.0.0.1, 40000, 300, true",
        "127.0.0.1, 127.0.0.1, 300, 40000, false",
        "127.0.0.200, 127.0.0.1, 300, 40000, true",
        "127.0.0.200, 127.0.1.1, 40000, 300, false"
    })
    void addressesCompareByUnsignedIpBytesAndThenByPort(
            String own, String peer, int ownPort, int peerPort, boolean higher) {
        assertThat(LibfabricSetup.isHigher(ends(own, peer), ownPort, peerPort)).isEqualTo(higher);
    }
}
