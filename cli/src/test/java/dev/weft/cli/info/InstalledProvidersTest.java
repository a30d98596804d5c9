package dev.weft.cli.info;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.cli.Program;
import dev.weft.cli.Program.Outcome;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The real providers, and the real environment. */
class InstalledProvidersTest {
    @Test
    void tcpSelectsSocketsAndNothingIsWarnedOf() throws Exception {
        Outcome outcome = run("", "-p tcp -t rdm -c tagged,rma -n 127.0.0.1");
        assertThat(outcome.success()).startsWith("provider: sockets\n").doesNotContain("provider: shm");
        assertThat(outcome.err()).isEmpty();
    }

    @Test
    void honoursTheProviderVariable() throws Exception {
        assertThat(run("^shm", "").success()).contains("provider: sockets").doesNotContain("provider: shm");
        assertThat(run("^tcp", "-p sockets").failure(61)).contains("FI_PROVIDER=^tcp leaves it out");
        assertThat(run("sokets", "").failure(61)).contains("Did you mean sockets?");
        assertThat(run("shm,^tcp", "").failure(1)).contains("FI_PROVIDER", "^ goes first");
        assertThat(run("shm,^tcp", "-g provider").success()).contains("\nFI_PROVIDER=shm,^tcp\n");
    }

    private static Outcome run(String providers, String arguments) throws Exception {
        try (Program program = Program.tool(FiInfo.class, Map.of("FI_PROVIDER", providers), arguments)) {
            return program.finish();
        }
    }
}
