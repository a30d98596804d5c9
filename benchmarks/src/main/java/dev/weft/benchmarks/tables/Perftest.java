package dev.weft.benchmarks.tables;

import static java.util.Objects.requireNonNull;

import dev.weft.cli.ToolException;
import dev.weft.cli.bench.Pin;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** UCX, by its own {@code ucx_perftest}. */
final class Perftest implements Contender.RowByRow {
    private static final Map<String, String> TESTS = Map.of(
            "lat", "tag_lat", "stream", "tag_bw", "write", "ucp_put_bw", "read", "ucp_get", "atomic", "ucp_fadd");

    private final String directory;
    private final String title;

    /** It counts iterations rather than seconds, so a row's last time gives the next count. */
    private final Map<Row, Double> lastUsec = new HashMap<>();

    Perftest(@Nullable Path prefix) {
        directory = prefix == null ? "" : prefix + "/bin/";
        title = "UCX "
                + Command.of(directory + "ucx_info", "-v").lines().getFirst().replaceAll(".* ", "");
    }

    /** What keeps UCX on the medium. */
    static Command environment(Medium medium) {
        return Command.of(
                "env",
                "UCX_TLS=" + (medium.isMemory() ? "sm" : "tcp"),
                "UCX_NET_DEVICES=lo",
                "UCX_WARN_UNUSED_ENV_VARS=n");
    }

    @Override
    public String title() {
        return title;
    }

    @Override
    public boolean does(Row row) {
        return (row.medium().isMemory() || row.medium() == Medium.TCP) && TESTS.containsKey(row.test());
    }

    @Override
    public double time(Row row, double seconds) {
        double guessUsec = row.medium().isMemory() ? 0.1 + row.bytes() / 1e4 : 6 + row.bytes() / 1e3;
        double usec = lastUsec.getOrDefault(row, guessUsec);
        long iterations;
        do {
            iterations = 4 + (long) (seconds * 1e6 / usec / (row.test().equals("lat") ? 2 : 1));
            try {
                usec = run(row, iterations, seconds);
            } catch (IOException e) {
                throw new ToolException("cannot run ucx_perftest", e);
            }
        } while (iterations * usec < seconds * 1e6 / 5);
        lastUsec.put(row, usec);
        return usec;
    }

    private double run(Row row, long iterations, double seconds) throws IOException {
        int[] cpus = Pin.cpus();
        int port = freePort();
        Command perftest = environment(row.medium()).with(directory + "ucx_perftest", "-p", port);
        try (Command.Running server = perftest.with("-c", cpus[0]).start()) {
            // It serves the first connection, so the port cannot be probed.
            while (!Files.readString(Path.of("/proc/net/tcp")).contains(":%04X 00000000:0000 0A".formatted(port))) {
                if (!server.isAlive()) {
                    throw new ToolException("ucx_perftest did not start: " + server.finish(0));
                }
                LockSupport.parkNanos(5_000_000);
            }
            List<String> lines = perftest.with("-c", cpus[1], "127.0.0.1", "-t", requireNonNull(TESTS.get(row.test())))
                    .with("-s", row.bytes(), "-n", iterations, "-w", iterations / 4, "-f", "-v")
                    .lines(seconds);
            server.finish(0);
            // The last of the comma-separated fields is the overall rate of operations.
            return 1e6
                    / lines.stream()
                            .filter(line -> line.matches(".*,\\s*[0-9.]+\\s*"))
                            .map(line -> Double.valueOf(line.substring(line.lastIndexOf(',') + 1)))
                            .reduce((earlier, later) -> later)
                            .orElseThrow(() -> new ToolException("ucx_perftest printed no rate: " + lines));
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
