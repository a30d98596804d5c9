package dev.weft.benchmarks.tables;

import dev.weft.cli.ToolException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The peers that the user installs. Each list is empty, with a note, if its peer is missing. */
final class Installed {
    @Option(
            names = "--prefix",
            paramLabel = "DIR",
            defaultValue = "${env:WEFT_PEERS}",
            description = "Where libfabric and UCX are installed (default: WEFT_PEERS, or else the system's)")
    private @Nullable Path prefix;

    @Nullable
    Path prefix() {
        if (prefix != null && !Files.isDirectory(prefix)) {
            throw new IllegalArgumentException(prefix + " is not a directory");
        }
        return prefix;
    }

    List<Contender> libfabric() {
        return find("libfabric", () -> Yardsticks.libfabric(prefix()));
    }

    List<Contender> ucx() {
        return find("UCX", () -> new Perftest(prefix()));
    }

    private static List<Contender> find(String name, Supplier<Contender> finder) {
        try {
            return List.of(finder.get());
        } catch (ToolException e) {
            System.err.println("leaving " + name + " out: " + e.getMessage());
            return List.of();
        }
    }
}
