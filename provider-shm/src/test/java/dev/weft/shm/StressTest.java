package dev.weft.shm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs jcstress on the lock-free parts: briefly, or with {@code -Dweft.stress.ms=N} for so long on each. */
class StressTest {
    private static final List<String> CASES = List.of(
            "RingStress",
            "AtomicStress",
            "RegionStress.CompletedWrites",
            "RegionStress.Generation",
            "WakeupStress.ByMessage",
            "WakeupStress.ByCall");

    @Test
    void noForbiddenOutcomeShows(@TempDir Path directory) throws IOException, InterruptedException {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "a race needs two processors");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "org.openjdk.jcstress.Main",
                "-time",
                System.getProperty("weft.stress.ms", "150"),
                "-jvmArgs",
                "-XX:+UseSerialGC"));
        command.addAll(List.of("-v -c 2 -f 1 -fsm 1 -iters 1 -sc false -af NONE -pth false -hs 64".split(" ")));
        command.addAll(List.of("-strideSize 64 -strideCount 8 -spinStyle THREAD_YIELD".split(" ")));
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String report = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(report).isZero();
        assertThat(report)
                .contains(" 0 failed, 0 soft errs, 0 hard errs")
                .doesNotContain("[FAILED]", "[ERROR]", "[TIMEOUT]");
        CASES.forEach(name -> assertThat(report).contains("[OK] dev.weft.shm." + name));
    }
}
