package dev.weft.udp.protocol;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** A network and a clock that exist only in memory. All that happens follows from the seed. */
final class Network {
    static final long MS = 1_000_000;
    static final long SECOND = 1000 * MS;
    static final Limits LIMITS = new Limits(256 * 1024, 30 * SECOND);

    @SuppressWarnings("ArrayRecordComponent") // datagrams are never compared
    record Datagram(InetSocketAddress from, InetSocketAddress to, byte[] bytes) {
        byte type() {
            return bytes[Packet.TYPE];
        }
    }

    private record Arrival(long timeNs, long order, Datagram datagram) {}

    final SplittableRandom random;
    final List<Datagram> sent = new ArrayList<>();
    long nowNs;

    double loss;
    double duplication;
    double reordering;
    long delayNs = MS / 10;
    long jitterNs = MS;
    int pathBytes = Integer.MAX_VALUE;
    Predicate<Datagram> dropped = datagram -> false;

    /** A link that all data shares, with a queue of one round trip; 0 for none. */
    long bottleneckBytesPerSecond;

    private final Map<InetSocketAddress, Host> hosts = new LinkedHashMap<>();
    private final PriorityQueue<Arrival> arrivals =
            new PriorityQueue<>(Comparator.comparingLong(Arrival::timeNs).thenComparingLong(Arrival::order));
    private long order;
    private long bottleneckFreeNs;

    Network(long seed) {
        random = new SplittableRandom(seed);
    }

    static InetSocketAddress address(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    /** Starts a host, in place of any that had this port. */
    Host host(int port, int interfaceBytes) {
        Host host = new Host(this, address(port), interfaceBytes);
        hosts.put(host.address, host);
        return host;
    }

    void carry(Datagram datagram) {
        sent.add(datagram);
        if (dropped.test(datagram) || datagram.bytes().length > pathBytes || random.nextDouble() < loss) {
            return;
        }
        long leavesNs = nowNs;
        if (bottleneckBytesPerSecond > 0 && datagram.type() == Packet.DATA) {
            if (bottleneckFreeNs - nowNs > 2 * delayNs) {
                return;
            }
            bottleneckFreeNs =
                    Math.max(bottleneckFreeNs, nowNs) + datagram.bytes().length * SECOND / bottleneckBytesPerSecond;
            leavesNs = bottleneckFreeNs;
        }
        do {
            long extraNs = random.nextDouble() < reordering ? random.nextLong(jitterNs) : 0;
            arrivals.add(new Arrival(leavesNs + delayNs + extraNs, order++, datagram));
        } while (random.nextDouble() < duplication);
    }

    void runFor(long durationNs) {
        run(() -> false, nowNs + durationNs);
    }

    /** Runs until the goal is met. The goal may drive the applications: it is asked after every event. */
    void runUntil(BooleanSupplier goal) {
        if (!run(goal, nowNs + 600 * SECOND)) {
            throw new AssertionError("still not done after ten simulated minutes");
        }
    }

    boolean run(BooleanSupplier goal, long endNs) {
        int stepsAtThisTime = 0;
        while (!goal.getAsBoolean()) {
            long nextNs = arrivals.isEmpty() ? endNs : arrivals.peek().timeNs();
            for (Host host : hosts.values()) {
                nextNs = Math.min(nextNs, host.deadlineNs());
            }
            if (nextNs >= endNs) {
                nowNs = endNs;
                return false;
            }
            stepsAtThisTime = nextNs <= nowNs ? stepsAtThisTime + 1 : 0;
            if (stepsAtThisTime > 1000) {
                throw new AssertionError("a deadline stays in the past, so a real timer would spin");
            }
            nowNs = Math.max(nowNs, nextNs);
            while (!arrivals.isEmpty() && arrivals.peek().timeNs() <= nowNs) {
                Datagram datagram = arrivals.remove().datagram();
                Host host = hosts.get(datagram.to());
                if (host != null) {
                    host.inbox.add(datagram);
                }
            }
            hosts.values().forEach(Host::step);
        }
        return true;
    }

    long count(byte type) {
        return sent.stream().filter(datagram -> datagram.type() == type).count();
    }
}
