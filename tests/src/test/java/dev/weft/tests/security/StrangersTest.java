package dev.weft.tests.security;

import static dev.weft.EndpointType.MSG;
import static dev.weft.EndpointType.RDM;
import static dev.weft.tests.security.Script.HEADER_BYTES;
import static dev.weft.tests.security.Script.join;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.ConnectionRequest;
import dev.weft.Event;
import dev.weft.Hints;
import dev.weft.Settings;
import dev.weft.SharedKey;
import dev.weft.tests.security.Strangers.Stranger;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.logging.Level;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Links that babble, dawdle or crowd a listener during set-up. */
class StrangersTest {
    private static final SharedKey KEY = SharedKey.random();

    private final Random random = new Random(1);

    @AutoClose
    final Scene scene = new Scene();

    static Stream<Arguments> listeners() {
        return Stream.of(Way.SOCKETS, Way.UDP, Way.SHM)
                .flatMap(way -> Stream.of(0, Script.KEY, Script.TLS).map(features -> Arguments.of(way, features)));
    }

    private static Hints hints(Way way, int features) {
        return features == Script.KEY
                ? way.rdm().key(KEY)
                : features == Script.TLS ? way.rdm().tls(Authority.LOOPBACK) : way.rdm();
    }

    private byte[] garbage(int bytes) {
        byte[] garbage = new byte[bytes];
        random.nextBytes(garbage);
        return garbage;
    }

    private List<byte[]> nonsense(int features) {
        byte[] request = Script.request(features);
        return List.of(
                garbage(HEADER_BYTES),
                garbage(300_000),
                ByteBuffer.wrap(request.clone()).putChar(2, Character.MAX_VALUE).array(),
                Script.hello(RDM),
                join(request, request),
                join(request, garbage(300_000)),
                join(request, Script.message(Script.HELLO, 0, garbage(900))),
                join(request, Script.frame(40), garbage(40)));
    }

    private static List<byte[]> unfinished(int features) {
        byte[] request = Script.request(features);
        byte[] halfOfNext = features == Script.TLS
                ? new byte[] {22, 3, 3, 0x3f, 0, 1}
                : Arrays.copyOf(Script.hello(RDM), HEADER_BYTES + 1);
        return List.of(new byte[0], Arrays.copyOf(request, HEADER_BYTES / 2), request, join(request, halfOfNext));
    }

    private static List<Stranger> send(Strangers strangers, Address to, List<byte[]> scripts) throws IOException {
        List<Stranger> sent = new ArrayList<>();
        for (byte[] script : scripts) {
            sent.add(strangers.dial(to).say(script));
        }
        return sent;
    }

    @ParameterizedTest
    @MethodSource("listeners")
    void nonsenseIsDroppedAtOnceAndDawdlersHoldUpNobody(Way way, int features) throws Exception {
        Party server = scene.party(hints(way, features));
        Party early = scene.party(hints(way, features));
        early.reach(server);
        Strangers strangers = scene.own(new Strangers(way));
        List<Stranger> dawdlers = send(strangers, server.address(), unfinished(features));
        List<Stranger> babblers = send(strangers, server.address(), nonsense(features));
        strangers.until("the babblers' end", () -> babblers.stream().allMatch(Stranger::isDropped));
        early.reach(server);
        scene.party(hints(way, features)).reach(server);
        assertThat(dawdlers).noneMatch(Stranger::isDropped);
        assertThat(server.endpoint.events().poll()).isNull();
    }

    @ParameterizedTest
    @MethodSource("listeners")
    void dawdlersAreDroppedAtThePeerTimeoutEvenIfTheyDrip(Way way, int features) throws Exception {
        Party server = scene.party(hints(way, features).set(Settings.PEER_TIMEOUT, Duration.ofMillis(100)));
        Strangers strangers = scene.own(new Strangers(way));
        List<Stranger> dawdlers = send(strangers, server.address(), unfinished(features));
        byte[] longest = Script.message(Script.REQUEST, features, new byte[992]);
        Stranger dripper = strangers.dial(server.address());
        long startNs = System.nanoTime();
        int[] dripped = {0};
        strangers.until("the dawdlers' end", () -> {
            // Its last byte would be due after longer than the test waits.
            if (dripped[0] <= (System.nanoTime() - startNs) / 60_000_000) {
                dripper.say(new byte[] {longest[dripped[0]++]});
            }
            return dripper.isDropped() && dawdlers.stream().allMatch(Stranger::isDropped);
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"SOCKETS", "UDP", "SHM"})
    void anAdmittedStrangerWhoseFrameIsAbsurdlyLongIsDropped(Way way) throws Exception {
        Party server = scene.party(way.rdm());
        Strangers strangers = scene.own(new Strangers(way));
        for (int length : List.of(30 << 20, Integer.MAX_VALUE, -1)) {
            Stranger stranger = strangers.dial(server.address()).say(join(Script.request(0), Script.hello(RDM)));
            strangers.until("a welcome", () -> stranger.heard.size() > 2 * HEADER_BYTES);
            stranger.say(Script.frame(length));
            strangers.until("its end", stranger::isDropped);
            assertThat(server.endpoint.events().poll()).isInstanceOf(Event.PeerFailed.class);
        }
        scene.party(way.rdm()).reach(server);
    }

    @Test
    void aCrowdLosesItsOldestAndIsSmall() throws Exception {
        Party server = scene.party(Way.UDP.rdm());
        Strangers strangers = scene.own(new Strangers(Way.UDP));
        long before = Scene.liveHeapBytes();
        List<Stranger> crowd = new ArrayList<>();
        while (crowd.size() < 4096 + 10) {
            crowd.add(strangers.dial(server.address()).say(new byte[] {3}));
        }
        strangers.until("the oldest to go", () -> crowd.subList(0, 10).stream().allMatch(Stranger::isDropped));
        assertThat(crowd.subList(10, crowd.size())).noneMatch(Stranger::isDropped);
        assertThat(Scene.liveHeapBytes() - before).as("both ends' heap").isLessThan(48 << 20);
        scene.party(Way.UDP.rdm()).reach(server);
    }

    @Test
    void aCrowdDoesNotPushOutARequestThatHasProvedItself() throws Exception {
        Hints hints = Way.SOCKETS.hints(Hints.of(MSG)).tls(Authority.LOOPBACK);
        Lobby server = scene.own(new Lobby(hints));
        Lobby client = scene.own(new Lobby(hints));
        client.connect(server.address(), "");
        ConnectionRequest request = server.next(ConnectionRequest.class);
        Strangers strangers = scene.own(new Strangers(Way.SOCKETS));
        long before = Scene.liveHeapBytes();
        // Nearly all of the longest record that TLS allows.
        byte[] script = join(Script.request(Script.TLS), new byte[] {22, 3, 3, 0x40, 0}, new byte[0x3fff]);
        List<Stranger> crowd = new ArrayList<>();
        while (crowd.size() < 512 + 10) {
            crowd.add(strangers.dial(server.address()).say(script));
        }
        strangers.until(
                "the oldest to go",
                () -> crowd.stream().filter(Stranger::isDropped).count() == 10);
        assertThat(Scene.liveHeapBytes() - before).isLessThan(32 << 20);
        request.accept(server.options());
        client.next(Event.Connected.class);
    }

    @Test
    void aRequestThatBringsMoreThanItsIntroductionIsNotKept() throws Exception {
        Lobby server = scene.own(new Lobby(Way.SOCKETS.hints(Hints.of(MSG))));
        Strangers strangers = scene.own(new Strangers(Way.SOCKETS));
        List<Stranger> greedy = send(
                strangers,
                server.address(),
                List.of(
                        join(Script.request(0), Script.hello(MSG), garbage(10_000)),
                        join(Script.request(0), Script.hello(MSG), new byte[] {3}),
                        join(Script.libfabric(Script.REQUEST, new byte[0]), garbage(10_000))));
        strangers.until("their end", () -> greedy.stream().allMatch(Stranger::isDropped));
        assertThat(server.events.poll()).isNull();
    }

    @Test
    void alertsThatTlsIgnoresDoNotKeepSetUpGoing() throws Exception {
        Party server = scene.party(hints(Way.SOCKETS, Script.TLS));
        SSLEngine client = Authority.LOOPBACK.createSSLEngine();
        client.setUseClientMode(true);
        ByteBuffer hello = ByteBuffer.allocate(client.getSession().getPacketBufferSize());
        client.wrap(ByteBuffer.allocate(0), hello);
        Strangers strangers = scene.own(new Strangers(Way.SOCKETS));
        Stranger stranger = strangers
                .dial(server.address())
                .say(join(Script.request(Script.TLS), Arrays.copyOf(hello.array(), hello.position())));
        Stranger early = strangers.dial(server.address()).say(Script.request(Script.TLS));
        for (int i = 0; i < 300; i++) {
            stranger.say(new byte[] {20, 3, 3, 0, 1, 1}); // change_cipher_spec
            early.say(new byte[] {21, 3, 3, 0, 2, 1, 90}); // user_canceled
        }
        strangers.until("their end", () -> stranger.isDropped() && early.isDropped());
    }

    @Test
    void strangersCannotFillTheLog() throws Exception {
        Party server = scene.party(hints(Way.SOCKETS, Script.KEY));
        Strangers strangers = scene.own(new Strangers(Way.SOCKETS));
        for (int i = 0; i < 50; i++) {
            Stranger stranger = strangers.dial(server.address()).say(Script.request(i % 2 * Script.TLS));
            strangers.until("its end", stranger::isDropped);
        }
        scene.awaitWarning("TLS");
        assertThat(scene.logged(Level.WARNING)).hasSize(2);
    }
}
