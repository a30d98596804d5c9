package dev.weft.tests.libfabric;

import static dev.weft.EndpointType.RDM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Access;
import dev.weft.Address;
import dev.weft.Endpoint;
import dev.weft.Event;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.RegionOptions;
import dev.weft.Status;
import dev.weft.tests.libfabric.WeftSide.Done;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A socket that plays libfabric 2 byte for byte: for rendezvous, which 1.17 lacks, and for what no release does on cue. */
class ScriptedPeerTest {
    private static final String ZEROS = "00".repeat(20);
    private static final String PROBE = "0100000000000000";
    private static final int PORT = 0x1234;
    private static final int PATIENCE_MS = (int) WeftSide.PATIENCE.toMillis();

    /** Weft is at 127.0.0.2, so that the script can have a lower address or a higher one. */
    private final WeftSide weft = new WeftSide(WeftSide.hints(RDM));

    private final Endpoint endpoint =
            weft.domain.openEndpoint(weft.options.bind(Address.parse("sockets://127.0.0.2:0")));
    private final List<Socket> sockets = new ArrayList<>();

    @AfterEach
    void close() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        weft.close();
    }

    private Socket track(Socket socket) throws IOException {
        sockets.add(socket);
        socket.setSoTimeout(PATIENCE_MS);
        return socket;
    }

    private static void write(Socket socket, String hex) throws IOException {
        socket.getOutputStream().write(HexFormat.of().parseHex(hex.replace(" ", "")));
    }

    private static String read(Socket socket, int bytes) throws IOException {
        return HexFormat.of().formatHex(socket.getInputStream().readNBytes(bytes));
    }

    private static void expect(Socket socket, String hex) throws IOException {
        String bytes = hex.replace(" ", "");
        assertThat(read(socket, bytes.length() / 2)).isEqualTo(bytes);
    }

    private Socket request(String host, int port, int processId) throws IOException {
        Socket socket = track(new Socket("127.0.0.2", endpoint.address().port(), InetAddress.getByName(host), 0));
        write(socket, "03000008" + ZEROS + PROBE + String.format("0100%04x%08x", port, processId));
        return socket;
    }

    private Socket connect(int processId) throws IOException {
        Socket socket = request("127.0.0.1", PORT, processId);
        assertThat(read(socket, 40)).startsWith("03010008" + ZEROS + PROBE + "81001234");
        return socket;
    }

    @Test
    void weftOffersALargeTaggedMessageAndLaterOnesPassItsData() throws Exception {
        Socket socket = connect(1);
        Peer peer = endpoint.peers().insert(new Address("sockets", "127.0.0.1", PORT));
        ByteBuffer message = Payload.of(1, 0x20000);
        endpoint.tagged()
                .send(peer, message, 0, 0x20000, 9, 0xd1, Options.DATA.and(Options.DELIVERY_COMPLETE), "large");
        endpoint.send(peer, ByteBuffer.allocate(0), 0, 0, 0, Options.DELIVERY_COMPLETE, "small");
        expect(socket, "0305050001002800 2800000000000000 d100000000000000 0900000000000000 0000020000000000");
        expect(socket, "0300040000001001 1000000000000000");

        write(socket, "0306000001001000 1000000000000000");
        expect(socket, "0307050001001002 1000020000000000");
        assertThat(socket.getInputStream().readNBytes(0x20000)).isEqualTo(Payload.joined(message));
        write(socket, "0300000002001001 1000000000000000");
        weft.awaitOk("small");
        assertThat(weft.endsSoon("large")).isFalse();
        write(socket, "0300000002001002 1000000000000000");
        weft.awaitOk("large");
    }

    @ParameterizedTest
    @CsvSource({"131072, OK", "100, TRUNCATED"})
    void weftAsksForAnOfferOnceItHasAReceiveAndAcknowledgesItsData(int room, Status status) throws Exception {
        Socket socket = connect(1);
        write(socket, "03050500fe002800 2800000000000000 d100000000000000 0900000000000000 0000020000000000");
        write(socket, "0300040000001001 1000000000000000");
        expect(socket, "0300000002001000 1000000000000000");

        ByteBuffer buffer = ByteBuffer.allocateDirect(room);
        endpoint.tagged().receive(buffer, 9, "receive");
        expect(socket, "03060000fe001001 1000000000000000");
        write(socket, "03070500fe001002 1000020000000000");
        socket.getOutputStream().write(Payload.joined(Payload.of(1, 0x20000)));
        expect(socket, "0300000002001002 1000000000000000");
        assertThat(weft.await("receive"))
                .extracting(Done::status, Done::messageLength, Done::tag, Done::data)
                .containsExactly(status, 0x20000, 9L, 0xd1L);
        assertThat(buffer).isEqualTo(Payload.of(1, room));
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1, true", "127.0.0.3, false"})
    void whenRequestsCrossWeftKeepsTheOneFromTheHigherAddress(String host, boolean weftIsHigher) throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getByName(host))) {
            listener.setSoTimeout(PATIENCE_MS);
            Peer peer = endpoint.peers().insert(new Address("sockets", host, listener.getLocalPort()));
            endpoint.send(peer, ByteBuffer.allocate(0), "send");
            Socket fromWeft = track(listener.accept());
            String rdmData = String.format("0100%04x", endpoint.address().port());
            assertThat(read(fromWeft, 40)).matches("03000008.{40}" + PROBE + rdmData + ".{8}");

            Socket toWeft = request(host, listener.getLocalPort(), 1);
            assertThat(read(toWeft, 40)).startsWith(weftIsHigher ? "03060008" : "03010008");
            if (weftIsHigher) {
                write(fromWeft, "03010008" + ZEROS + PROBE + "8100000000000001");
            }
            expect(weftIsHigher ? fromWeft : toWeft, "0300000000001000 1000000000000000");
            assertThat(read(weftIsHigher ? toWeft : fromWeft, 1)).isEmpty();
            weft.awaitOk("send");
        }
    }

    @Test
    void aRepeatedRequestIsRejectedAndOneFromANewProcessReplacesTheConnection() throws Exception {
        Socket first = connect(1);
        expect(request("127.0.0.1", PORT, 1), "03060008" + ZEROS + "0000000000000000 0100123400000001");
        assertThat(weft.events.poll()).isNull();
        Socket second = connect(2);
        assertThat(read(first, 1)).isEmpty();
        endpoint.send(weft.event(Event.PeerFailed.class).peer(), ByteBuffer.allocate(0), "send");
        expect(second, "0300000000001000 1000000000000000");
    }

    @ParameterizedTest
    @CsvSource({
        "0309000000001000 1000000000000000, unknown operation",
        "0300000002001000 1000000000000000, nothing awaits",
        "0302000000001000 1100000000000000 ff, has a payload",
        "0304000000012800 2a00000000000000 0000000000000000 0100000000000000 0500000000000000 ffff, disagrees",
        "0304000000012800 2900000000000000 0000000000000000 0200000000000000 0500000000000000 ff, disagrees",
        "0304000000012800 2900000000000000 ffffffffffffffff 0100000000000000 0500000000000000 ff, within the region"
    })
    void aBadFrameEndsItsConnectionAndChangesNothing(String frame, String reason) throws Exception {
        ByteBuffer memory = ByteBuffer.allocate(8);
        weft.domain.register(memory, RegionOptions.of(Access.REMOTE_WRITE).key(5));
        Socket socket = connect(1);
        write(socket, frame);
        assertThat(weft.event(Event.PeerFailed.class).cause()).hasMessageContaining(reason);
        assertThat(read(socket, 1)).isEmpty();
        assertThat(memory.getLong(0)).isZero();
        connect(1);
    }
}
