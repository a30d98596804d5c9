package dev.weft.benchmarks.tables;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The programs in {@code benchmarks/c}, each compiled when it is asked for. */
final class Yardsticks {
    static final Path ISOLATED = Command.ROOT.resolve(".ci/isolated");

    private static final String CC = System.getenv().getOrDefault("CC", "cc");
    private static final int MIB = 1 << 20;

    private Yardsticks() {}

    static Contender floor() {
        return new Floor(compile(Command.of(CC), "floor", "floor", List.of()));
    }

    static Contender libfabric(@Nullable Path prefix) {
        Command compiler =
                prefix == null ? Command.of(CC) : Command.of(CC, "-I" + prefix + "/include", libraries(prefix));
        Path program = compile(compiler, "ofi_peer", "ofi_peer", List.of("-lfabric"));
        return new Libfabric("libfabric " + version(program), program);
    }

    static Contender mpi(Path prefix, int number) {
        Command compiler =
                Command.of("env", "OMPI_CC=" + CC, "MPICH_CC=" + CC, prefix.resolve("bin/mpicc"), libraries(prefix));
        Path program = compile(compiler, "mpi_collectives", "mpi" + number, List.of());
        return new Mpi(version(program), prefix, program);
    }

    private static List<String> libraries(Path prefix) {
        return List.of("-L" + prefix + "/lib", "-Wl,-rpath," + prefix.toAbsolutePath() + "/lib");
    }

    private static Path compile(Command compiler, String source, String name, List<String> libraries) {
        Path program = Command.BENCHMARKS.resolve("target").resolve(name);
        compiler.with("-O2", "-o", program, Command.BENCHMARKS.resolve("c/" + source + ".c"), libraries)
                .lines();
        return program;
    }

    private static String version(Path program) {
        return Command.of(program, "version").lines().getFirst();
    }

    private static double usec(Command command, double seconds) {
        return Double.parseDouble(command.lines(seconds).getFirst());
    }

    private record Floor(Path program) implements Contender.RowByRow {
        @Override
        public String title() {
            return "Floor";
        }

        @Override
        public boolean does(Row row) {
            return mode(row).isPresent();
        }

        @Override
        public double time(Row row, double seconds) {
            return usec(row.medium().launcher().with(program, mode(row).orElseThrow()), 0);
        }

        private static Optional<String> mode(Row row) {
            boolean exchange = row.test().equals("lat") || row.isCollective();
            boolean small = exchange && row.bytes() <= Long.BYTES;
            boolean bulk = !exchange && row.bytes() == MIB;
            if (row.medium().isMemory()) {
                return Optional.ofNullable(small ? "line" : bulk ? "memcpy" : null);
            }
            if (row.medium() == Medium.TCP) {
                return Optional.ofNullable(small ? "tcp" : bulk ? "tcpbw" : null);
            }
            return Optional.ofNullable(
                    (small && (row.medium().isUdp() || row.medium() == Medium.DGRAM)) ? "udp" : null);
        }
    }

    private record Libfabric(String title, Path program) implements Contender.RowByRow {
        private static final int MAX_DATAGRAM_BYTES = 1472;

        @Override
        public boolean does(Row row) {
            return row.isLatencyOrStream() && (row.medium() != Medium.DGRAM || row.bytes() <= MAX_DATAGRAM_BYTES);
        }

        @Override
        public double time(Row row, double seconds) {
            Command launcher = row.medium().launcher();
            if (row.medium() == Medium.PSM2) {
                launcher = launcher.with(Command.BENCHMARKS.resolve("mock-adapter"));
            }
            return usec(
                    launcher.with(program, row.medium().libfabricProvider, row.test(), row.bytes(), seconds), seconds);
        }
    }

    private record Mpi(String title, Path prefix, Path program) implements Contender.RowByRow {
        @Override
        public boolean does(Row row) {
            return row.isCollective() && row.medium().isMemory();
        }

        @Override
        public double time(Row row, double seconds) {
            return usec(
                    Command.of("env", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", ISOLATED)
                            .with(prefix.resolve("bin/mpiexec"), "--bind-to", "none", "-n", 2)
                            .with(program, row.test(), row.bytes(), seconds),
                    seconds);
        }
    }
}
