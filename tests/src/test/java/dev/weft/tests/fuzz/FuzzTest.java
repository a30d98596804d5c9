package dev.weft.tests.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import dev.weft.tests.jvm.ClassCache;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs Jazzer on every {@link Target}: briefly and seeded, or for {@code -Dweft.fuzz.seconds} with a new seed. */
class FuzzTest {
    private static final int RUNS = 4000;
    private static final int SEEDS = 300;
    private static final int MAX_INPUT_BYTES = 1024;

    @Test
    void noInputBreaksADecoder(@TempDir Path corpus) throws Exception {
        // libFuzzer alone would take minutes to grow inputs that are long enough to hold a conversation.
        Random random = new Random(1);
        for (int i = 0; i < SEEDS; i++) {
            byte[] seed = new byte[random.nextInt(MAX_INPUT_BYTES / 4)];
            random.nextBytes(seed);
            Files.write(corpus.resolve("seed" + i), seed);
        }
        int seconds = Integer.getInteger("weft.fuzz.seconds", 0);
        List<String> command = new ArrayList<>(List.of(
                ClassCache.JAVA,
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=" + (seconds == 0 ? 1 : 4),
                "-XX:-OmitStackTraceInFastThrow",
                "-Dweft.log.prov=none",
                "-Dweft.fuzz.target=" + System.getProperty("weft.fuzz.target", ""),
                "-cp",
                System.getProperty("java.class.path"),
                Jazzer.class.getName(),
                "--target_class=" + Target.class.getName(),
                "--instrumentation_includes=dev.weft.**",
                "--instrumentation_excludes=dev.weft.tests.**",
                "--custom_hook_includes=dev.weft.**",
                "--reproducer_path=target",
                "-artifact_prefix=target/",
                "-max_len=" + MAX_INPUT_BYTES,
                "-len_control=0",
                "-timeout=60",
                corpus.toString()));
        command.addAll(seconds == 0 ? List.of("-seed=1", "-runs=" + RUNS) : List.of("-max_total_time=" + seconds));
        Path log = Path.of("target", "fuzz.log");
        Process jazzer = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(jazzer.waitFor(seconds + 300L, TimeUnit.SECONDS)).isTrue();
        } finally {
            jazzer.destroyForcibly();
        }
        String output = Files.readString(log, ISO_8859_1);
        String end = output.substring(Math.max(0, output.length() - 5000));
        assertThat(jazzer.exitValue()).as(end).isZero();
        assertThat(output).withFailMessage(() -> end).containsPattern("DONE +cov: [0-9]{3}");
    }
}
