package dev.weft.tests.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Address;
import dev.weft.Event;
import dev.weft.Hints;
import dev.weft.Peer;
import dev.weft.SharedKey;
import dev.weft.Status;
import dev.weft.futures.FutureEndpoint;
import dev.weft.kit.link.Link;
import dev.weft.kit.tls.TlsLink;
import dev.weft.tests.fuzz.ScriptedLink;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which certificates get in, and what both ends are told when one does not. */
class TlsTest {
    private static final Authority USUAL = Authority.USUAL;
    private static final String[] HOSTS = {"localhost", "127.0.0.1"};

    @AutoClose
    final Scene scene = new Scene();

    private Party party(Way way, SSLContext context) {
        return scene.party(way.rdm().tls(context));
    }

    private static Address byName(Party party) {
        return new Address(
                party.address().scheme(), "localhost", party.address().port());
    }

    @ParameterizedTest
    @EnumSource(to = "MIXED")
    void neitherEndFallsBackToPlainText(Way way) throws Exception {
        Party encrypted = party(way, Authority.LOOPBACK);
        Party plain = scene.party(way.rdm());
        assertThat(plain.failureToward(encrypted.address())).contains("the listener has TLS");
        scene.awaitWarning("the listener has TLS");
        assertThat(encrypted.failureToward(plain.address())).contains("the dialler has TLS");
        scene.awaitWarning("the dialler has TLS");
        assertThat(party(way, Authority.LOOPBACK).reach(encrypted).route())
                .contains(encrypted.address().scheme());
    }

    @ParameterizedTest
    @EnumSource(names = {"SOCKETS", "UDP", "SHM"})
    void bothCertificatesMustBeTrustedAndValid(Way way) throws Exception {
        Party good = party(way, Authority.LOOPBACK);
        SSLContext foreign = new Authority().issue(USUAL, Duration.ofDays(1), HOSTS);
        SSLContext expired = USUAL.issue(USUAL, Duration.ofDays(-1), HOSTS);
        for (SSLContext context : new SSLContext[] {foreign, expired, USUAL.anonymous()}) {
            Party bad = party(way, context);
            assertThat(bad.failureToward(good.address())).contains("TLS failed");
            scene.awaitWarning(good.address() + " refused a connection");
            assertThat(good.failureToward(bad.address())).contains("TLS failed");
            scene.awaitWarning(bad.address() + " refused a connection");
        }
        party(way, Authority.LOOPBACK).reach(good);
    }

    @ParameterizedTest
    @EnumSource(names = {"SOCKETS", "UDP"})
    void theNameThatWasDialledIsVerifiedRatherThanWhatItResolvesTo(Way way) throws Exception {
        Party named = party(way, USUAL.issue("localhost"));
        Party numbered = party(way, USUAL.issue("127.0.0.1"));
        assertThat(party(way, Authority.LOOPBACK).failureToward(named.address()))
                .contains("the certificate is not for 127.0.0.1", "[localhost]");
        assertThat(party(way, Authority.LOOPBACK).failureToward(byName(numbered)))
                .contains("the certificate is not for localhost");
        party(way, Authority.LOOPBACK).reach(named, byName(named));
        party(way, Authority.LOOPBACK).reach(numbered);
    }

    @Test
    void roomThatAFlushFindsIsReportedToTheClaimThatFailed() throws Exception {
        ScriptedLink near = new ScriptedLink();
        ScriptedLink far = new ScriptedLink();
        TlsLink link = new TlsLink(near, Authority.LOOPBACK, true);
        TlsLink listener = new TlsLink(far, Authority.LOOPBACK, false);
        for (int flight = 0; flight < 3; flight++) {
            link.finishConnect();
            far.feed(near.written.toByteArray());
            near.written.reset();
            listener.finishConnect();
            near.feed(far.written.toByteArray());
            far.written.reset();
        }
        assertThat(link.finishConnect()).isTrue();
        near.full = true;
        link.claim(link.maxFrameBytes());
        link.commit(link.maxFrameBytes());
        assertThat(link.claim(1)).isEqualTo(Link.FULL);
        AtomicBoolean told = new AtomicBoolean();
        link.onReady(() -> told.set(true));
        near.full = false;
        assertThat(link.flush()).isTrue();
        assertThat(told).isTrue();
    }

    @Test
    void shmIsLocalhost() throws Exception {
        Party client = party(Way.SHM, Authority.LOOPBACK);
        assertThat(client.failureToward(party(Way.SHM, USUAL.issue("elsewhere")).address()))
                .contains("not for localhost");
        client.reach(party(Way.SHM, USUAL.issue("localhost")));
    }

    @Test
    void aClientThatWasNeverInsertedNeedsNoName() throws Exception {
        Party server = party(Way.SOCKETS, Authority.LOOPBACK);
        Party client = party(Way.SOCKETS, USUAL.issue("elsewhere"));
        server.send(client.reach(server), "answer");
        client.expect("answer");
    }

    @Test
    void anInsertedPeerIsHeldToItsNameWhenItDialsIn() throws Exception {
        Party server = party(Way.SOCKETS, Authority.LOOPBACK);
        Party impostor = party(Way.SOCKETS, USUAL.issue("elsewhere"));
        Peer inserted = server.endpoint.peers().insert(byName(impostor));
        assertThat(impostor.failureToward(server.address())).contains("not for localhost");
        server.endpoint.peers().remove(inserted);
        impostor.reach(server);
    }

    @Test
    void insertingANameEndsAConnectionWhoseCertificateLacksIt() throws Exception {
        Party server = party(Way.SOCKETS, Authority.LOOPBACK);
        Party impostor = party(Way.SOCKETS, USUAL.issue("elsewhere"));
        impostor.reach(server);
        assertThat(server.failureToward(byName(impostor))).contains("not for localhost");
        assertThat(server.endpoint.events().poll())
                .isInstanceOfSatisfying(
                        Event.PeerFailed.class,
                        failed -> assertThat(failed.cause()).hasMessageContaining("not for localhost"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatCameUnderAnotherCertificateIsNotCreditedToANameInsertedLater(boolean senderHasLeft) throws Exception {
        Party server = party(Way.SOCKETS, Authority.LOOPBACK);
        Party impostor = party(Way.SOCKETS, USUAL.issue("elsewhere"));
        Peer read = impostor.reach(server);
        assertThat(impostor.send(server.address(), "unread").status()).isEqualTo(Status.OK);
        if (senderHasLeft) {
            impostor.close();
        }
        Peer named = server.endpoint.peers().insert(byName(impostor));
        assertThat(server.expect("unread")).isSameAs(read).isNotSameAs(named);
        assertThat(server.endpoint.peers().insert(byName(impostor))).isSameAs(named);
    }

    @Test
    void aClientWhoseCertificateHasTheNameStaysTheSamePeer() throws Exception {
        Party server = party(Way.SOCKETS, Authority.LOOPBACK);
        Party client = party(Way.SOCKETS, USUAL.issue("localhost"));
        Peer source = client.reach(server);
        assertThat(server.endpoint.peers().insert(byName(client))).isSameAs(source);
    }

    @Test
    void aFutureThatTimesOutLeavesThePeerItsName() throws Exception {
        Party server = party(Way.SOCKETS, USUAL.issue("localhost"));
        try (FutureEndpoint client = FutureEndpoint.open(Way.SOCKETS.rdm().tls(Authority.LOOPBACK))) {
            Peer peer = client.peer(byName(server));
            CompletableFuture<Void> unmatched = client.send(peer, ByteBuffer.allocate(1 << 20), 1);
            client.blocking().send(peer, UTF_8.encode("behind it"));
            server.expect("behind it");
            assertThatThrownBy(unmatched.orTimeout(1, TimeUnit.MILLISECONDS)::join)
                    .hasCauseInstanceOf(TimeoutException.class);

            client.blocking().send(peer, UTF_8.encode("anew"));
            server.expect("anew");
        }
    }

    @Test
    void aGoodCertificateDoesNotStandInForTheKey() throws Exception {
        Hints hints = Way.SOCKETS.rdm().tls(Authority.LOOPBACK);
        Party server = scene.party(hints.key(SharedKey.random()));
        assertThat(scene.party(hints).failureToward(server.address())).contains("the listener has a shared key");
        assertThat(scene.party(hints.key(SharedKey.random())).failureToward(server.address()))
                .contains("different shared keys");
    }

    @ParameterizedTest
    @EnumSource(names = {"SOCKETS", "UDP", "SHM"})
    void aHandshakeMayBeManyPacketsLong(Way way) throws Exception {
        String[] hosts = IntStream.range(0, 600)
                .mapToObj(i -> i < HOSTS.length ? HOSTS[i] : "node" + i + ".cluster.example")
                .toArray(String[]::new);
        SSLContext context = USUAL.issue(hosts);
        party(way, context).reach(party(way, context));
    }
}
