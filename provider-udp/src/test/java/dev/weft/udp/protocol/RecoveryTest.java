package dev.weft.udp.protocol;

import static dev.weft.udp.protocol.Network.MS;
import static dev.weft.udp.protocol.Network.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.udp.protocol.Network.Datagram;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How many packets, and how much simulated time, the protocol spends. */
class RecoveryTest {
    private final Network network = new Network(1);
    private final Host a = network.host(1, 1472);
    private final Host b = network.host(2, 1472);

    private List<Datagram> data() {
        return network.sent.stream().filter(each -> each.type() == Packet.DATA).toList();
    }

    private long dataBytes() {
        return data().stream()
                .mapToLong(each -> each.bytes().length - Packet.HEADER_BYTES)
                .sum();
    }

    @Test
    void answersCarryTheAcknowledgements() {
        Host.Pair pair = a.connect(b);
        network.sent.clear();
        for (int i = 0; i < 100; i++) {
            new Transfer(network, pair, 8).finish();
            new Transfer(network, pair.listener(), pair.dialler(), 8).finish();
        }
        assertThat(network.sent).hasSize(200);
    }

    @Test
    void smallFramesShareADatagram() {
        Host.Pair pair = a.connect(b);
        for (int i = 0; i < 40; i++) {
            new Transfer(network, pair, 24).write();
        }
        pair.dialler().transmit(network.nowNs);
        assertThat(data()).hasSize(1);
        assertThat(dataBytes()).isEqualTo(40 * 24);
    }

    @Test
    void onlyWhatWasLostIsResentAndWithoutATimeout() {
        network.delayNs = 10 * MS;
        Host.Pair pair = a.connect(b);
        new Transfer(network, pair, 100_000).finish();
        network.runFor(SECOND);
        network.sent.clear();
        AtomicInteger seen = new AtomicInteger();
        network.dropped = each -> each.type() == Packet.DATA && List.of(3, 7, 8).contains(seen.incrementAndGet());
        new Transfer(network, pair, 100_000).finish();
        assertThat(dataBytes()).isEqualTo(100_000 + 3 * (1472 - Packet.HEADER_BYTES));
        assertThat(network.count(Packet.PING)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"2", "20", "200"})
    void theTimeoutFollowsTheRoundTrip(long delayMs) {
        network.delayNs = delayMs * MS;
        Host.Pair pair = a.connect(b);
        for (int i = 0; i < 30; i++) {
            new Transfer(network, pair, 8).finish();
            new Transfer(network, pair.listener(), pair.dialler(), 8).finish();
        }
        network.sent.clear();
        network.dropped = each -> network.sent.size() == 1;
        long startNs = network.nowNs;
        new Transfer(network, pair, 8).finish();
        // A timeout of about one round trip, a ping and its answer, and the way there.
        assertThat((double) (network.nowNs - startNs) / network.delayNs).isBetween(5.0, 6.5);
    }

    @Test
    void aPeerThatPausesIsSentNothingTwice() {
        Host.Pair pair = a.connect(b);
        Transfer transfer = new Transfer(network, pair, 500_000);
        network.runUntil(() -> transfer.pump() || transfer.readBytes > 100_000);
        b.paused = true;
        network.run(transfer::pump, network.nowNs + 10 * SECOND);
        b.paused = false;
        transfer.finish();
        assertThat(dataBytes()).isEqualTo(500_000);
    }

    @Test
    void aStalledReaderBoundsTheSenderAndALostOpeningIsNoticed() {
        Host.Pair pair = a.connect(b);
        Transfer transfer = new Transfer(network, pair, 2_000_000);
        transfer.stalled = true;
        network.run(transfer::pump, network.nowNs + 60 * SECOND);
        assertThat(dataBytes()).isEqualTo(Network.LIMITS.windowBytes());
        assertThat(network.count(Packet.PING)).isLessThan(300);
        transfer.stalled = false;
        network.loss = 1;
        network.run(transfer::pump, network.nowNs + MS);
        network.loss = 0;
        assertThat(network.run(transfer::pump, network.nowNs + SECOND)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"65507, 65507", "8972, 8972", "8972, 1472", "8972, 4000", "1472, 1372", "1472, 600"})
    void findsThePathsMtuAndFollowsItDown(int interfaceBytes, int pathBytes) {
        Host.Pair pair = network.host(3, interfaceBytes).connect(b);
        new Transfer(network, pair, 300_000).finish();
        network.pathBytes = pathBytes;
        new Transfer(network, pair, 2_000_000).finish();
        network.sent.clear();
        new Transfer(network, pair, 300_000).finish();
        assertThat(network.sent.stream()
                        .mapToInt(each -> each.bytes().length)
                        .max()
                        .orElseThrow())
                .isBetween(pathBytes - 16, pathBytes);
    }

    @Test
    void aProbeCarriesNothingOfEarlierPackets() {
        new Transfer(network, a.connect(b), 100_000).finish();
        network.sent.clear();
        new Transfer(network, a.connect(network.host(3, 1472)), 100_000).finish();
        byte[] probe = network.sent.stream()
                .filter(each -> each.type() == Packet.PING && each.bytes().length == 1472)
                .findFirst()
                .orElseThrow()
                .bytes();
        assertThat(probe).endsWith(new byte[1472 - Packet.HEADER_BYTES]);
    }

    @Test
    void twoFlowsShareABottleneckAndFillIt() {
        network.delayNs = 10 * MS;
        network.bottleneckBytesPerSecond = 2_000_000;
        Transfer first = new Transfer(network, a.connect(b), Long.MAX_VALUE);
        network.run(first::pump, 2 * SECOND);
        Transfer second = new Transfer(network, network.host(3, 1472).connect(b), Long.MAX_VALUE);
        long headStart = first.readBytes;
        network.run(() -> first.pump() || second.pump(), network.nowNs + 20 * SECOND);
        double total = first.readBytes - headStart + second.readBytes;
        assertThat(total).isGreaterThan(0.9 * 20 * network.bottleneckBytesPerSecond);
        assertThat(second.readBytes / total).isBetween(0.35, 0.65);
        assertThat(dataBytes() / (total + headStart))
                .as("sent for each byte that arrived")
                .isLessThan(1.03);
    }
}
