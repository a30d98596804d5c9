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
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final Setting<Boolean> SWITCH = Setting.ofSwitch("SWITCH", "on", "A test's");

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
    @CsvSource({
        "0, 0",
        "100, 100",
        "100B, 100",
        "64k, 65536",
        "' 64 KB ', 65536",
        "1.5 MiB, 1572864",
        "64KiB, 65536",
        "64Ki, 65536",
        "8G, 8589934592"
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
        "1h, PT1H",
        "30 Seconds, PT30S",
        "30sec, PT30S",
        "1d, PT24H",
        "Off, PT0S",
        "\"45s\", PT45S"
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
        "FI_PEER_TIMEOUT, off, from 100ms to a year",
        "FI_PEER_TIMEOUT, '1,5s', with its unit",
        "FI_PORT_RANGE, http, such as 7400-7499",
        "FI_PORT_RANGE, '7400,7499', such as 7400-7499",
        "FI_PORT_RANGE, 7499-7400, the lower one goes first",
        "FI_PORT_RANGE, 0-7400, from 1 to 65535",
        "FI_PORT_RANGE, 7400-74000, from 1 to 65535",
        "FI_FORWARDED_FROM, gateway:7400, provider://host:port",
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

    @ParameterizedTest
    @ValueSource(strings = {"shm,udp", " SHM , Udp, ", "shm udp", "\"shm, udp\"", "'shm,udp'", "\"shm\",\"udp\""})
    void listsAreReadAsPeopleWriteThem(String text) {
        properties.set(Settings.PROVIDER, text);
        assertThat(Settings.NONE.get(Settings.PROVIDER)).isEqualTo(new NameFilter(List.of("shm", "udp"), false));
    }

    @ParameterizedTest
    @CsvSource({"on, true", "YES, true", "True, true", "1, true", "Off, false", "no, false", "FALSE, false", "0, false"
    })
    void switchesAreReadAsPeopleWriteThem(String text, boolean on) {
        properties.set(SWITCH, text);
        assertThat(Settings.NONE.get(SWITCH)).isEqualTo(on);
    }

    @Test
    void aSwitchTakesNothingElse() {
        properties.set(SWITCH, "of");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.NONE.get(SWITCH))
                .withMessage("FI_SWITCH (weft.switch) cannot be 'of': expected on or off");
    }

    @ParameterizedTest
    @CsvSource({
        "7400-7499, 7400, 7499",
        "7400 - 7499, 7400, 7499",
        "1:65535, 1, 65535",
        "7..9, 7, 9",
        "7400, 7400, 7400",
        "Any, 0, 0"
    })
    void portRangesAreReadAsPeopleWriteThem(String text, int first, int last) {
        properties.set(Settings.PORT_RANGE, text);
        assertThat(Settings.NONE.get(Settings.PORT_RANGE)).isEqualTo(new PortRange(first, last));
    }

    @Test
    void aPathMayBeQuotedAndStartAtHome() {
        properties.set(Settings.KEY_FILE, "\"~/my keys/weft\"");
        assertThat(Settings.NONE.get(Settings.KEY_FILE))
                .contains(Path.of(System.getProperty("user.home"), "my keys", "weft"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "\"\"", "''", "\r"})
    void anEmptyValueMeansTheDefault(String text) {
        for (Setting<?> setting : Settings.common()) {
            Object unset = Settings.NONE.get(setting);
            properties.set(setting, text);
            assertThat((Object) Settings.NONE.get(setting)).isEqualTo(unset);
        }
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
