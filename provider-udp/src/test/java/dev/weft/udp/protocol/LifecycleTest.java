package dev.weft.udp.protocol;

import static dev.weft.udp.protocol.Network.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.udp.protocol.Network.Datagram;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Set-up, ends, and datagrams that do not belong. */
class LifecycleTest {
    private static final InetSocketAddress STRANGER = Network.address(99);

    private final Network network = new Network(1);
    private final Host a = network.host(1, 1472);
    private final Host b = network.host(2, 1472);

    private byte[] first(byte type) {
        return network.sent.stream()
                .filter(each -> each.type() == type)
                .findFirst()
                .orElseThrow()
                .bytes()
                .clone();
    }

    @Test
    void aRestartedPeerResetsTheOldConnectionAndTakesNothingOld() {
        Host.Pair pair = a.connect(b);
        new Transfer(network, pair, 5000).finish();
        List<Datagram> old = List.copyOf(network.sent);
        Host reborn = network.host(2, 1472);
        new Transfer(network, pair, 8).pump();
        network.runFor(3 * network.delayNs);
        assertThat(pair.dialler().end()).hasMessageContaining("restarted");

        Host.Pair fresh = a.connect(reborn);
        old.forEach(each -> (each.to().equals(a.address) ? a : reborn).inject(each.from(), each.bytes()));
        network.runFor(SECOND);
        assertThat(reborn.connections).hasSize(1);
        assertThat(fresh.listener().readableBytes()).isZero();
        new Transfer(network, fresh, 5000).finish();
    }

    @Test
    void aCookieOpensOneConnectionFromOneAddressForAWhile() {
        network.dropped = each -> each.type() == Packet.CONNECT;
        Connection dialler = a.dial(b);
        network.runFor(SECOND);
        byte[] connect = first(Packet.CONNECT);
        b.inject(STRANGER, connect);
        assertThat(b.board.connectionCount()).isZero();
        b.inject(a.address, connect);
        b.inject(a.address, connect);
        network.runUntil(dialler::isOpen);
        dialler.close(network.nowNs);
        for (int i = 0; i < 30; i++) {
            network.runFor(SECOND);
            b.inject(a.address, connect);
        }
        assertThat(b.connections).hasSize(1);
        assertThat(b.board.connectionCount()).isZero();
    }

    @Test
    void aStrangerGetsNoStateAndNoLargerReply() {
        Host.Pair pair = a.connect(b);
        int replies = 0;
        for (int i = 0; i < 20_000; i++) {
            byte[] bytes = new byte[i % 2 == 0 ? Packet.SETUP_BYTES : network.random.nextInt(80)];
            network.random.nextBytes(bytes);
            if (bytes.length > Packet.TYPE && i % 7 != 0) {
                bytes[0] = Packet.MAGIC;
                bytes[1] = Packet.VERSION;
                bytes[Packet.TYPE] = (byte) network.random.nextInt(10);
            }
            network.sent.clear();
            b.inject(STRANGER, bytes);
            assertThat(network.sent).hasSizeLessThan(2);
            for (Datagram reply : List.copyOf(network.sent)) {
                replies++;
                assertThat(reply.to()).isEqualTo(STRANGER);
                assertThat(reply.bytes().length).isLessThanOrEqualTo(bytes.length);
                a.inject(STRANGER, reply.bytes());
            }
            assertThat(network.sent).as("a reply is never answered").hasSizeLessThan(2);
        }
        assertThat(replies).isPositive();
        assertThat(b.board.connectionCount()).isEqualTo(1);
        new Transfer(network, pair, 100_000).finish();
    }

    @ParameterizedTest
    @CsvSource({
        "an unchanged packet is taken, 4, 0, 8",
        "another protocol, 0, 1, 0",
        "another version, 0, 256, 0",
        "an unknown type, 0, 1048576, 0",
        "a stale number, 4, -20000, 0",
        "data beyond the window, 16, 262144, 0",
        "acknowledges bytes never sent, 20, 1, 0",
        "a window that ends before it starts, 24, -300000, 0",
        "acknowledges a packet never sent, 28, 1, 0",
        "a stale acknowledgement, 28, -20000, 0"
    })
    void aPacketWithABadFieldChangesNothing(String what, int field, int change, int readable) {
        Host.Pair pair = a.connect(b);
        network.dropped = each -> true;
        new Transfer(network, pair, 8).pump();
        long deadlineNs = pair.listener().deadlineNs();
        ByteBuffer packet = ByteBuffer.wrap(first(Packet.DATA)).order(ByteOrder.LITTLE_ENDIAN);
        b.inject(a.address, packet.putInt(field, packet.getInt(field) + change).array());
        assertThat(pair.listener().readableBytes()).as(what).isEqualTo(readable);
        assertThat(pair.listener().deadlineNs() == deadlineNs).as(what).isEqualTo(readable == 0);
    }

    @Test
    void aPeerThatGarblesItsHeadersCannotMakeUsThrow() {
        for (int round = 0; round < 200; round++) {
            network.sent.clear();
            network.loss = 0.1;
            Host.Pair pair = a.connect(b);
            new Transfer(network, pair, 20_000).finish();
            Transfer unfinished = new Transfer(network, pair, 100_000);
            unfinished.write();
            for (Datagram each : List.copyOf(network.sent)) {
                byte[] bytes = Arrays.copyOf(each.bytes(), each.bytes().length + network.random.nextInt(2) * 8);
                bytes[network.random.nextInt(Math.min(bytes.length, 60))] = (byte) network.random.nextInt();
                (each.to().equals(a.address) ? a : b).inject(each.from(), bytes);
            }
            network.runFor(SECOND / 100);
            assertThat(pair.listener().readableBytes()).isBetween(0, Network.LIMITS.windowBytes());
            for (Host host : List.of(a, b)) {
                host.connections.forEach(connection -> connection.close(network.nowNs));
                host.connections.clear();
            }
            network.runFor(SECOND);
        }
    }

    @Test
    void lastWordsTravelWithTheClose() {
        Host.Pair pair = a.connect(b);
        network.dropped = each -> each.type() == Packet.DATA || network.count(Packet.CLOSE) < 4;
        Transfer goodbye = new Transfer(network, pair, 40);
        goodbye.pump();
        pair.dialler().close(network.nowNs);
        goodbye.finish();
        assertThat(pair.listener().end()).isInstanceOf(EOFException.class);
    }

    @Test
    void aLostCloseIsMadeUpForByAReset() {
        Host.Pair pair = a.connect(b);
        network.dropped = each -> each.type() == Packet.CLOSE;
        pair.listener().close(network.nowNs);
        new Transfer(network, pair, 8).pump();
        network.runFor(SECOND);
        assertThat(pair.dialler().end()).isInstanceOf(EOFException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingIsReadAfterAClose(boolean byTheReader) throws IOException {
        Host.Pair pair = a.connect(b);
        pair.dialler().claim(8);
        pair.dialler().commit(8);
        network.runUntil(() -> pair.listener().readableBytes() == 8);
        if (byTheReader) {
            pair.listener().read((buffer, offset, length) -> {
                pair.listener().close(network.nowNs);
                return 1;
            });
        } else {
            pair.listener().close(network.nowNs);
        }
        assertThat(pair.listener().readableBytes()).isZero();
    }

    @Test
    void anIdleConnectionLivesAndASilentPeerDies() {
        Host.Pair pair = a.connect(b);
        network.loss = 0.2;
        network.runFor(1000 * SECOND);
        network.loss = 0;
        new Transfer(network, pair.listener(), pair.dialler(), 8).finish();
        b.paused = true;
        network.runFor(Network.LIMITS.timeoutNs() - 1);
        assertThat(pair.dialler().end()).isNull();
        network.runFor(Network.LIMITS.timeoutNs() / 5 + 2);
        assertThat(pair.dialler().end()).hasMessageContaining("silent for 30000 ms (FI_PEER_TIMEOUT)");
    }

    @Test
    void aPauseShorterThanTheTimeoutEndsNothingWheneverItStarts() {
        Host.Pair pair = a.connect(b);
        for (int idleSeconds = 1; idleSeconds < 12; idleSeconds++) {
            network.runFor(idleSeconds * SECOND);
            b.paused = true;
            network.runFor(Network.LIMITS.timeoutNs() - SECOND);
            b.paused = false;
            new Transfer(network, pair.listener(), pair.dialler(), 8).finish();
        }
        assertThat(pair.dialler().end()).isNull();
    }

    @Test
    void timeInWhichASideDidNotRunIsNotCounted() {
        Host.Pair pair = a.connect(b);
        Transfer transfer = new Transfer(network, pair, 300_000);
        transfer.pump();
        a.paused = true;
        b.paused = true;
        network.runFor(3600 * SECOND);
        a.paused = false;
        network.runFor(20 * SECOND);
        b.paused = false;
        assertThat(network.run(transfer::pump, network.nowNs + SECOND)).isTrue();
    }

    @Test
    void anEndpointCanDialItself() {
        new Transfer(network, a.connect(a), 100_000).finish();
    }
}
