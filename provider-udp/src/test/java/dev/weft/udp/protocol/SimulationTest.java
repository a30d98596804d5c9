package dev.weft.udp.protocol;

import static dev.weft.udp.protocol.Network.MS;
import static dev.weft.udp.protocol.Network.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Random bad networks. {@code -Dweft.udp.seed=N} replays one, and {@code -Dweft.udp.seeds=N} tries more. */
class SimulationTest {
    private static final int[] INTERFACES = {548, 1232, 1472, 8972, 65_507};
    private static final long[] DELAYS_NS = {5_000, 200_000, 5 * MS, 150 * MS};

    @Test
    void everyByteArrivesInOrder() {
        Long only = Long.getLong("weft.udp.seed");
        (only == null ? LongStream.range(0, Long.getLong("weft.udp.seeds", 300)) : LongStream.of(only))
                .forEach(seed -> {
                    try {
                        simulate(new Network(seed));
                    } catch (AssertionError | RuntimeException e) {
                        throw new AssertionError("replay with -Dweft.udp.seed=" + seed + ": " + e, e);
                    }
                });
    }

    private static void simulate(Network network) {
        SplittableRandom random = network.random;
        network.loss = random.nextInt(4) == 0 ? 0 : random.nextDouble(0.25);
        network.duplication = random.nextBoolean() ? 0 : random.nextDouble(0.2);
        network.reordering = random.nextBoolean() ? 0 : random.nextDouble(0.5);
        network.delayNs = DELAYS_NS[random.nextInt(DELAYS_NS.length)];
        network.jitterNs = network.delayNs * (1 + random.nextInt(4));
        Host a = network.host(1, INTERFACES[random.nextInt(INTERFACES.length)]);
        Host b = network.host(2, INTERFACES[random.nextInt(INTERFACES.length)]);
        // Offsets alone wrap from the larger distance, and packet numbers too from the smaller.
        long beforeWrap = 1L + random.nextInt(random.nextBoolean() ? 40 : 100_000);
        Host.Pair pair = switch (random.nextInt(3)) {
            case 0 -> a.connectCountingFrom((1L << 32) - beforeWrap, b);
            case 1 -> a.connectCountingFrom((1L << 31) - beforeWrap, b);
            default -> a.connect(b);
        };
        Transfer out = new Transfer(network, pair, 1 + random.nextInt(600_000));
        Transfer back = new Transfer(network, pair.listener(), pair.dialler(), random.nextInt(200_000));
        for (int i = 0; i < 6; i++) {
            long spellNs = Math.min(network.delayNs * (1 + random.nextInt(40)), 2 * SECOND);
            int trouble = random.nextInt(8);
            network.dropped =
                    datagram -> trouble == 0 || (trouble == 1 && datagram.to().equals(a.address));
            out.stalled = trouble == 2;
            network.pathBytes = trouble == 3 ? PathMtu.MIN_BYTES + random.nextInt(2000) : network.pathBytes;
            network.run(() -> pumpBoth(out, back), network.nowNs + spellNs);
        }
        network.dropped = datagram -> false;
        out.stalled = false;
        network.runUntil(() -> pumpBoth(out, back)
                || pair.dialler().end() != null
                || pair.listener().end() != null);
        assertThat(pair.dialler().end()).isNull();
        assertThat(pair.listener().end()).isNull();
        assertThat(b.connections).hasSize(1);
    }

    private static boolean pumpBoth(Transfer out, Transfer back) {
        boolean outDone = out.pump();
        return back.pump() && outDone;
    }
}
