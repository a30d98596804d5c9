package dev.weft;

import static dev.weft.Settings.LINGER;
import static dev.weft.Settings.PEER_TIMEOUT;
import static dev.weft.Settings.SEND_LIMIT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @AutoClose
    private final SystemProperties properties = new SystemProperties();

    @Test
    void everyCommonSettingIsDeclaredInFullWithALegalDefault() {
        assertThat(Settings.common()).extracting(Setting::variable).doesNotHaveDuplicates();
        for (Setting<?> setting : Settings.common()) {
            assertThat(setting.help()).isNotBlank();
            assertThat((Object) Settings.NONE.get(setting)).isNotNull();
        }
        assertThat(PEER_TIMEOUT.variable()).isEqualTo("FI_PEER_TIMEOUT");
        assertThat(PEER_TIMEOUT.property()).isEqualTo("weft.peer.timeout");
        assertThat(Settings.NONE.get(PEER_TIMEOUT)).hasSeconds(30);
        assertThat(Settings.NONE.get(Settings.UNEXPECTED_HEADERS)).isGreaterThanOrEqualTo(65_536);
    }

    @Test
    void codeBeatsThePropertyAndLaterCodeBeatsEarlier() {
        properties.set(SEND_LIMIT, "7");
        Settings eight = Settings.NONE.with(SEND_LIMIT, 8);
        assertThat(Settings.NONE.get(SEND_LIMIT)).isEqualTo(7);
        assertThat(eight.with(Settings.NONE.with(SEND_LIMIT, 9)).get(SEND_LIMIT))
                .isEqualTo(9);
        assertThat(eight.get(SEND_LIMIT)).isEqualTo(8);
    }

    @Test
    @Timeout(120)
    void thePropertyBeatsTheVariableUnlessItIsBlank() throws IOException, InterruptedException {
        ProcessBuilder child = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "-Dweft.send.limit=2",
                "-Dweft.linger= ",
                PrintSettings.class.getName());
        child.environment().putAll(Map.of("FI_SEND_LIMIT", "1", "FI_LINGER", "3s", "FI_PROVIDER", "^shm,udp"));
        Process process = child.start();
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).isEqualTo("2 PT3S ^shm,udp");
        assertThat(process.waitFor()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "100, 100", "100B, 100", "64k, 65536", "' 64 KB ', 65536", "1.5 MiB, 1572864", "8G, 8589934592"
    })
    void sizesAreReadAsPeopleWriteThem(String text, long bytes) {
        assertThat(Setting.parseSize(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "0, PT0S",
        "250us, PT0.00025S",
        "500ms, PT0.5S",
        "' 1.5 S ', PT1.5S",
        "2m, PT2M",
        "2min, PT2M",
        "1h, PT1H"
    })
    void timesAreReadAsPeopleWriteThem(String text, Duration time) {
        properties.set(LINGER, text);
        assertThat(Settings.NONE.get(LINGER)).isEqualTo(time);
    }

    @ParameterizedTest
    @CsvSource({
        "FI_SEND_LIMIT, many, expected a whole number",
        "FI_SEND_LIMIT, -1, expected a whole number",
        "FI_SEND_LIMIT, 1.5, expected a whole number",
        "FI_SEND_LIMIT, 4x, expected a whole number",
        "FI_SEND_LIMIT, 99999999999999999999g, expected a whole number",
        "FI_SEND_LIMIT, 0, from 1 to 65536",
        "FI_SEND_LIMIT, 4294967297, from 1 to 65536",
        "FI_PEER_TIMEOUT, 30, with its unit",
        "FI_PEER_TIMEOUT, 99ms, from 100ms to a year",
        "FI_PEER_TIMEOUT, 9000h, from 100ms to a year",
        "FI_LOG_LEVEL, loud, 'warn, trace, info or debug'",
        "FI_PROVIDER, 'tcp,^shm', ^ goes first"
    })
    void badTextNamesTheSettingTheTextAndWhatIsAccepted(String variable, String text, String accepted) {
        Setting<?> setting = Settings.common().stream()
                .filter(candidate -> candidate.variable().equals(variable))
                .findFirst()
                .orElseThrow();
        properties.set(setting, text);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.NONE.get(setting))
                .withMessageContainingAll(variable, setting.property(), "'" + text + "'", accepted);
    }

    @Test
    void aValueInCodeIsCheckedAtOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Hints.any().set(SEND_LIMIT, 0))
                .withMessageContainingAll("FI_SEND_LIMIT", "from 1 to 65536");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Hints.any().set(LINGER, Duration.ofSeconds(-1)))
                .withMessageContaining("FI_LINGER");
    }

    static final class PrintSettings {
        private PrintSettings() {}

        public static void main(String[] args) {
            Settings none = Settings.NONE;
            System.out.print(none.get(SEND_LIMIT) + " " + none.get(LINGER) + " " + none.get(Settings.PROVIDER));
        }
    }
}
