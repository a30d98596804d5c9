package dev.weft.psm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The installed libraries, their headers and a C compiler. Without them a test is skipped, and under CI=true fails. */
public final class Toolchain {
    private Toolchain() {}

    static void requireLibraries() {
        boolean installed = Stream.of("/usr/include/psm.h", "/usr/include/psm2.h", "/usr/bin/cc")
                .allMatch(file -> Files.exists(Path.of(file)));
        assumeTrue(
                installed || Boolean.parseBoolean(System.getenv("CI")),
                "this test needs: apt-get install gcc libpsm2-dev libpsm-infinipath1-dev");
    }

    /** Returns what the compiler made. */
    public static Path compile(Path folder, String source, String... options) throws IOException, InterruptedException {
        requireLibraries();
        Path output = folder.resolve("compiled.so");
        Path file = Files.writeString(folder.resolve("source.c"), source + "\n");
        List<String> command = new ArrayList<>(List.of("cc", "-o", output.toString(), file.toString()));
        command.addAll(List.of(options));
        Process compiler = new ProcessBuilder(command).redirectErrorStream(true).start();
        String complaints = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        assertThat(compiler.waitFor()).as(complaints).isZero();
        return output;
    }
}
