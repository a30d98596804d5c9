package dev.weft.tests.security;

import static dev.weft.tests.security.Script.HEADER_BYTES;
import static dev.weft.tests.security.Script.join;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.ConnectionRequest;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Hints;
import dev.weft.Settings;
import dev.weft.SharedKey;
import dev.weft.Status;
import dev.weft.tests.security.Strangers.Stranger;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What someone between two ends, or in the place of one, can see and do. */
@Timeout(120)
class InterceptionTest {
    private final SharedKey key = SharedKey.random();
    private final Hints keyed = Way.SOCKETS.rdm().key(key);
    private final Hints encrypted = Way.SOCKETS.rdm().tls(Authority.LOOPBACK);

    @AutoClose
    private final Scene scene = new Scene();

    private final Tap tap = scene.own(new Tap());

    InterceptionTest() throws IOException {}

    private Hints behindTap(Hints hints) {
        return hints.set(Settings.FORWARDED_FROM, List.of(tap.address()));
    }

    @Test
    void aKeyIsNeitherSentNorPrintedAndHidesNothingElse() throws Exception {
        Party server = scene.party(behindTap(keyed));
        Party client = scene.party(keyed);
        client.reach(server, tap.forwardTo(server.address()));
        String failure = scene.party(keyed.key(SharedKey.random())).failureToward(tap.address());
        String secret = new String(key.toBytes(), ISO_8859_1);
        assertThat(tap.recording()).contains("from " + client.address()).doesNotContain(secret);
        assertThat(List.of(keyed, server.endpoint.domain().info().protection(), failure, scene.logged(Level.ALL))
                        .toString())
                .contains("SharedKey[hidden]", "is connected to")
                .doesNotContain(secret);
    }

    @Test
    void aProofThatIsPassedOnToAnotherListenerIsRefused() throws Exception {
        Party server = scene.party(keyed);
        assertThat(scene.party(keyed).failureToward(tap.forwardTo(server.address())))
                .contains("the key was proved to " + tap.address(), "FI_FORWARDED_FROM");
    }

    @Test
    void aProofThatIsPassedBackToItsMakerIsRefused() throws Exception {
        Party victim = scene.party(keyed);
        assertThat(victim.failureToward(tap.forwardTo(victim.address()))).contains("the key was proved to");
    }

    @Test
    void aProofIsNotPassedOnToTheListenerThatGetsThePortNext() throws Exception {
        Party client = scene.party(keyed);
        Socket caught;
        Address address;
        try (ServerSocket squatter = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = new Address("sockets", "127.0.0.1", squatter.getLocalPort());
            client.endpoint.inject(client.endpoint.peers().insert(address), UTF_8.encode("for the real one"));
            caught = squatter.accept();
            client.endpoint.flush(); // Waits for the thread that is dialling.
        }
        Party server = scene.party(keyed.bind(address));
        tap.relay(caught, address);
        server.expect("for the real one");
        assertThat(tap.recording()).contains("younger than the dial").doesNotContain("for the real one");
    }

    @Test
    void theDialledAddressCannotBeRewritten() throws Exception {
        Party server = scene.party(keyed);
        tap.towardListener = bytes -> bytes[1] != Script.RESPONSE
                ? bytes
                : Script.message(
                        Script.RESPONSE,
                        0,
                        join(
                                Arrays.copyOfRange(bytes, HEADER_BYTES, HEADER_BYTES + 72),
                                server.address().toString().getBytes(UTF_8)));
        assertThat(scene.party(keyed).failureToward(tap.forwardTo(server.address())))
                .contains("different shared keys");
    }

    @Test
    void aRecordedConnectionCannotBeReplayed() throws Exception {
        Party server = scene.party(behindTap(keyed));
        scene.party(keyed).reach(server, tap.forwardTo(server.address()));
        Strangers strangers = scene.own(new Strangers(Way.SOCKETS));
        Stranger replay = strangers.dial(server.address()).say(tap.fromDialler.toByteArray());
        strangers.until("its end", replay::isDropped);
        scene.awaitWarning("different shared keys");
        // The listener's proof would let a stranger try guesses at the key.
        assertThat(replay.heard.toByteArray()[2 * HEADER_BYTES + 32 + 1]).isEqualTo((byte) Script.REFUSAL);
        scene.party(keyed).reach(server);
    }

    /** Plays a listener up to the dialler's proof, and returns the data of that message. */
    private static byte[] challenge(Socket socket, byte[] nonce) throws IOException {
        socket.getInputStream().readNBytes(HEADER_BYTES);
        socket.getOutputStream()
                .write(join(
                        Script.message(Script.ACCEPT, Script.KEY, new byte[0]),
                        Script.message(Script.CHALLENGE, 0, nonce)));
        byte[] header = socket.getInputStream().readNBytes(HEADER_BYTES);
        return socket.getInputStream().readNBytes(ByteBuffer.wrap(header).getChar(2));
    }

    @ParameterizedTest
    @ValueSource(ints = {Script.CONFIRMATION, Script.WELCOME})
    void aListenerThatReflectsOrSkipsItsProofIsToldNothing(int answer) throws Exception {
        try (ServerSocket impostor = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Address address = new Address("sockets", "127.0.0.1", impostor.getLocalPort());
            Lobby client = scene.own(
                    new Lobby(Way.SOCKETS.hints(Hints.of(EndpointType.MSG)).key(key)));
            client.connect(address, "private");
            try (Socket socket = impostor.accept()) {
                byte[] nonce = new byte[32];
                byte[] response = challenge(socket, nonce);
                byte[] proof = Arrays.copyOfRange(response, 32, 64);
                assertThat(proof)
                        .isEqualTo(documentedProof(
                                nonce,
                                Arrays.copyOf(response, 32),
                                join(
                                        Arrays.copyOfRange(response, 64, 72),
                                        address.toString().getBytes(UTF_8))));
                socket.getOutputStream()
                        .write(Script.message(
                                answer, 0, answer == Script.WELCOME ? Script.introduction(EndpointType.MSG) : proof));
                assertThat(socket.getInputStream().readAllBytes()).isEmpty();
            }
            client.next(Event.PeerFailed.class);
        }
    }

    private byte[] documentedProof(byte[] listenerNonce, byte[] diallerNonce, byte[] dial) throws Exception {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key.toBytes(), "HmacSHA256"));
        mac.update("WEFT_KEY DIALLER".getBytes(UTF_8));
        for (byte[] part : List.of(listenerNonce, diallerNonce, dial, new byte[0])) {
            mac.update(join(ByteBuffer.allocate(4).putInt(part.length).array(), part));
        }
        return mac.doFinal();
    }

    private static UnaryOperator<byte[]> clearingFeatures() {
        AtomicBoolean done = new AtomicBoolean();
        return bytes -> done.getAndSet(true)
                ? bytes
                : ByteBuffer.wrap(bytes).putInt(20, 0).array();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void clearingTheFeaturesOnTheWayOnlyStopsSetUp(boolean tls) throws Exception {
        Hints hints = tls ? encrypted : keyed;
        Party server = scene.party(behindTap(hints));
        tap.towardListener = clearingFeatures();
        tap.towardDialler = clearingFeatures();
        assertThat(scene.party(hints).failureToward(tap.forwardTo(server.address())))
                .contains("the dialler has");
        scene.awaitWarning("the listener has");
        assertThat(tap.fromDialler.size()).isEqualTo(HEADER_BYTES);
    }

    @Test
    void tlsHidesConnectionDataAndMessages() throws Exception {
        Hints hints = Way.SOCKETS.hints(Hints.of(EndpointType.MSG)).tls(Authority.LOOPBACK);
        Lobby server = scene.own(new Lobby(hints));
        Lobby client = scene.own(new Lobby(hints));
        var endpoint = client.connect(tap.forwardTo(server.address()), "private request");
        endpoint.inject(endpoint.peer(), UTF_8.encode("private message"));
        ConnectionRequest request = server.next(ConnectionRequest.class);
        assertThat(request.data()).isEqualTo(UTF_8.encode("private request"));
        var accepted = request.accept(server.options(), UTF_8.encode("private answer"));
        assertThat(client.next(Event.Connected.class).data()).isEqualTo(UTF_8.encode("private answer"));
        ByteBuffer into = ByteBuffer.allocate(15);
        accepted.receive(into, null);
        Scene.until("the message", () -> accepted.completions().poll(done -> {}) == 1);
        assertThat(into).isEqualTo(UTF_8.encode("private message"));
        assertThat(tap.recording()).contains("WEFT_OFI").doesNotContain("private", "sockets://");
    }

    @Test
    void aChangedBitUnderTlsEndsTheConnectionAndDeliversNothing() throws Exception {
        Party server = scene.party(encrypted);
        Party client = scene.party(encrypted);
        client.reach(server, tap.forwardTo(server.address()));
        tap.towardListener = bytes -> {
            bytes[bytes.length - 20] ^= 1;
            return bytes;
        };
        assertThat(client.send(tap.address(), "will be changed").status()).isEqualTo(Status.PEER_FAILED);
        assertThat(server.endpoint.events().await(Party.PATIENCE)).isInstanceOf(Event.PeerFailed.class);
        scene.party(encrypted).reach(server);
    }
}
