package dev.weft.benchmarks.tables;

import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.cli.ToolException;
import dev.weft.cli.bench.Crowd;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** What endpoints in the default mode cost while nothing moves. They run in this JVM. */
final class Idleness {
    private static final int PEERS = 1000;
    private static final Duration BLOCKED = Duration.ofSeconds(3);

    private Idleness() {}

    /** The heap and direct memory that one end of a connection holds after one message: the mean of both ends. */
    static double bytesPerPeer(Medium medium) {
        try (Endpoint hub = open(medium);
                Crowd crowd = new Crowd(hub, PEERS)) {
            long before = usedBytes();
            crowd.greet();
            long after = usedBytes();
            crowd.checkConnected();
            return (after - before) / (2.0 * PEERS);
        }
    }

    /** The share of a core that all Java threads use while one waits on a connected endpoint, its peer's included. */
    static double blockedCpuShare(Medium medium) {
        try (Endpoint hub = open(medium);
                Crowd crowd = new Crowd(hub, 1)) {
            crowd.greet();
            cpuNsByThread(); // Its first call costs more than the wait.
            Map<Long, Long> before = cpuNsByThread();
            long startNs = System.nanoTime();
            hub.completions().await(completion -> {}, BLOCKED);
            long elapsedNs = System.nanoTime() - startNs;
            return cpuNsByThread().entrySet().stream()
                            .mapToDouble(
                                    thread -> Math.max(0, thread.getValue() - before.getOrDefault(thread.getKey(), 0L)))
                            .sum()
                    / elapsedNs;
        } catch (InterruptedException e) {
            throw new ToolException("interrupted", e);
        }
    }

    private static Endpoint open(Medium medium) {
        Hints hints = Hints.of(EndpointType.RDM).provider(medium.provider);
        return Fabrics.open(medium == Medium.SHM ? hints : hints.domain("lo"));
    }

    private static long usedBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
                + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum();
    }

    private static Map<Long, Long> cpuNsByThread() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return LongStream.of(threads.getAllThreadIds())
                .boxed()
                .collect(Collectors.toMap(id -> id, threads::getThreadCpuTime));
    }
}
