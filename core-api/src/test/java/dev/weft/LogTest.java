package dev.weft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogTest {
    private static final Provider SOCKETS = FakeProvider.offering("sockets,tcp", FakeProvider.on("eth0"));

    @AutoClose
    private final SystemProperties properties = new SystemProperties();

    private final PrintStream standardError = System.err;
    private final ByteArrayOutputStream captured = new ByteArrayOutputStream();

    @BeforeEach
    void capture() {
        System.setErr(new PrintStream(captured, true, UTF_8));
    }

    @AfterEach
    void restore() {
        System.setErr(standardError);
    }

    @Test
    void withNoLevelSetTheBackendGetsTheMessages() {
        Logger backend = Logger.getLogger("dev.weft.sockets");
        List<String> records = new ArrayList<>();
        backend.setFilter(record -> {
            records.add(record.getLevel() + " " + record.getMessage());
            return false;
        });
        try {
            Log.of(SOCKETS).log(Level.WARNING, () -> "link down");
        } finally {
            backend.setFilter(null);
        }
        assertThat(records).containsExactly("WARNING link down");
        assertThat(captured.toString(UTF_8)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"Off, 0", "warn, 1", "trace, 2", "INFO, 3", "debug, 4"})
    void levelsRunInLibfabricsOrder(String setting, int lines) {
        properties.set(Settings.LOG_LEVEL, setting);
        Log log = Log.of(SOCKETS);
        List<Level> levels = List.of(Level.WARNING, Level.INFO, Level.DEBUG, Level.TRACE);
        levels.forEach(level -> log.log(level, level::getName));
        assertThat(captured.toString(UTF_8).lines().map(line -> Level.valueOf(line.split(": ", 2)[1])))
                .isEqualTo(levels.subList(0, lines));
    }

    @ParameterizedTest
    @CsvSource({"tcp, 1", "'shm,sockets', 1", "^shm, 1", "shm, 0", "^tcp, 0"})
    void providersAreChosenByNameOrAlias(String setting, int lines) {
        properties.set(Settings.LOG_LEVEL, "warn");
        properties.set(Settings.LOG_PROV, setting);
        Log.of(SOCKETS).log(Level.WARNING, () -> "link down");
        assertThat(captured.toString(UTF_8)).hasLineCount(lines);
    }

    @Test
    void aHiddenMessageIsNeverBuilt() {
        Log.of(SOCKETS).log(Level.DEBUG, () -> fail("built for the backend"));
        properties.set(Settings.LOG_LEVEL, "warn");
        Log.of(SOCKETS).log(Level.DEBUG, () -> fail("built for standard error"));
    }

    @Test
    void aMessageStaysOneLineOfText() {
        properties.set(Settings.LOG_LEVEL, "warn");
        Log.of(SOCKETS).log(Level.WARNING, () -> "a\nb\u001b[2J {0} %s");
        assertThat(captured.toString(UTF_8).lines())
                .containsExactly("weft:" + ProcessHandle.current().pid() + ":sockets:warning: a b [2J {0} %s");
    }

    @Test
    void discoveryLogsItsVerdictsAsCore() {
        properties.set(Settings.LOG_LEVEL, "info");
        properties.set(Settings.LOG_PROV, "core");
        FakeProvider.discover(Hints.any(), SOCKETS, FakeProvider.offering("mute"));
        assertThat(captured.toString(UTF_8)).contains(":core:debug: 1. sockets", ":core:debug: mute: ");
    }
}
