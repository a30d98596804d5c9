package dev.weft.benchmarks.tables;

import dev.weft.benchmarks.peers.Duel;
import dev.weft.benchmarks.peers.Duel.Library;
import dev.weft.cli.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ResourceBundle;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A library that {@link Duel} times.
 *
 * @param launcher what goes before {@code java} on a medium
 */
record JavaPeer(
        String title, Predicate<Row> carries, Function<Medium, Library> library, Function<Medium, Command> launcher)
        implements Contender {
    private static final int MAX_AERON_BYTES = 1 << 16;

    /** Each library's switches for the most speed. */
    private static final List<String> JVM_OPTIONS = List.of(
            "--enable-native-access=ALL-UNNAMED",
            "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--add-opens=java.base/java.util.zip=ALL-UNNAMED",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "-Dagrona.disable.bounds.checks=true",
            "-Dio.netty.buffer.checkAccessible=false",
            "-Dio.netty.buffer.checkBounds=false",
            "-Dio.netty.leakDetection.level=disabled",
            "-Dio.netty.noUnsafe=false",
            "-Dio.netty.tryReflectionSetAccessible=true");

    static JavaPeer aeron() {
        return new JavaPeer(
                "Aeron " + version("aeron"),
                row -> (row.medium().isMemory() || row.medium().isUdp()) && row.bytes() <= MAX_AERON_BYTES,
                medium -> medium.isUdp() ? Library.AERON_UDP : Library.AERON_IPC,
                Medium::launcher);
    }

    static JavaPeer netty(Library library) {
        return new JavaPeer(
                "Netty " + version("netty"), row -> row.medium() == Medium.TCP, medium -> library, Medium::launcher);
    }

    /** It has no UCX of its own. */
    static JavaPeer jucx(@Nullable Path prefix) {
        List<String> libraries = prefix == null ? List.of() : List.of("LD_LIBRARY_PATH=" + prefix + "/lib");
        return new JavaPeer(
                "JUCX " + version("jucx"),
                row -> row.medium().isMemory() || row.medium() == Medium.TCP,
                medium -> Library.JUCX,
                // UCX would take the signals that the JVM uses in its ordinary work for crashes.
                medium -> Perftest.environment(medium).with("UCX_ERROR_SIGNALS=", libraries));
    }

    /** The build copies the versions from the pom. */
    private static String version(String library) {
        return ResourceBundle.getBundle("peer-versions").getString(library);
    }

    @Override
    public boolean does(Row row) {
        return row.isLatencyOrStream() && carries.test(row);
    }

    @Override
    public List<Double> time(List<Row> rows, double seconds) {
        Row first = rows.getFirst();
        Path directory;
        try {
            directory = Files.createTempDirectory(Path.of("/dev/shm"), "weft-duel-");
        } catch (IOException e) {
            throw new ToolException("cannot make a directory for " + title, e);
        }
        try {
            return launcher
                    .apply(first.medium())
                    .with(Path.of(System.getProperty("java.home"), "bin", "java"), JVM_OPTIONS)
                    .with("-Djava.io.tmpdir=" + Command.BENCHMARKS.resolve("target"))
                    .with("-cp", System.getProperty("java.class.path"), Duel.class.getName())
                    .with(library.apply(first.medium()), first.test(), seconds, directory)
                    .with(rows.stream().map(Row::bytes).toList())
                    .lines(rows.size() * seconds)
                    .stream()
                    .filter(line -> line.matches("[0-9.E-]+")) // UCX logs to standard output.
                    .map(Double::valueOf)
                    .toList();
        } finally {
            Command.delete(directory);
        }
    }
}
