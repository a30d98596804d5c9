package dev.weft.tests.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.Mode;
import dev.weft.tests.jvm.ClassCache;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JDK changes TLS's keys after 128 GiB, which a fabric moves in minutes. A JVM reads that limit only once. */
class KeyUpdateTest {
    public static void main(String[] arguments) throws Throwable {
        Security.setProperty("jdk.tls.keyLimits", "AES/GCM/NoPadding KeyUpdate 2^16");
        List<DynamicTest> cases = ProtectedConformanceTest.kit(
                        Way.SOCKETS.rdm().tls(Authority.LOOPBACK), Mode.SAFE_AUTO, "sockets")
                .filter(test -> test.getDisplayName().matches(".*( 2\\.[67] |[rR]andom).*"))
                .toList();
        for (DynamicTest each : cases) {
            each.getExecutable().execute();
        }
    }

    @Test
    void trafficGoesOnWhileKeysChange(@TempDir Path directory) throws Exception {
        Path log = directory.resolve("log");
        Process child = new ProcessBuilder(
                        ClassCache.JAVA,
                        "-Djavax.net.debug=ssl",
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(child.waitFor(5, TimeUnit.MINUTES)).isTrue();
        } finally {
            child.destroyForcibly();
        }
        List<String> lines = Files.readAllLines(log);
        assertThat(child.exitValue())
                .as(String.join("\n", lines.subList(Math.max(0, lines.size() - 40), lines.size())))
                .isZero();
        assertThat(lines.stream()
                        .filter(line -> line.contains("KeyUpdate: read key updated"))
                        .count())
                .isGreaterThan(50);
    }
}
