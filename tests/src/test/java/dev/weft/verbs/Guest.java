package dev.weft.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The machine that {@code tests/vm/rdma-vm} boots. */
final class Guest {
    static final String RXE = "rxe0";
    static final String SIW = "siw0";
    static final Duration PATIENCE = Duration.ofSeconds(150);

    private Guest() {}

    static Hints hints(Hints hints, String device) {
        assertThat(Files.exists(Path.of("/dev/.job")))
                .as("these tests run only in the virtual machine, through tests/vm/junit")
                .isTrue();
        return hints.provider("verbs").domain(device).set(Settings.DISCOVERY_TIMEOUT, PATIENCE.multipliedBy(2));
    }

    static Info info(EndpointType type, String device) {
        return Fabrics.discover(hints(Hints.of(type), device)).best();
    }

    /** The output of a shell command, which must succeed. */
    static String shell(String command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder("sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin; " + command)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
