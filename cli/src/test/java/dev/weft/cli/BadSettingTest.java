package dev.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.cli.Program.Outcome;
import dev.weft.cli.bench.FiBench;
import dev.weft.cli.info.FiInfo;
import dev.weft.cli.pingpong.FiPingpong;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A bad value stops each tool with one line, before it has opened anything. */
class BadSettingTest {
    @Test
    void eachToolNamesTheSettingAndWhatItAccepts() throws Exception {
        assertRefused(FiInfo.class, "", "FI_PEER_TIMEOUT", "30", "with its unit");
        assertRefused(FiBench.class, "", "FI_PORT_RANGE", "7400,7499", "such as 7400-7499");
        assertRefused(FiPingpong.class, "-s 127.0.0.1", "FI_SEND_LIMIT", "1m", "from 1 to 65536");
    }

    @Test
    void aProvidersBadSettingDoesNotPassForItsAbsence() throws Exception {
        assertRefused(FiInfo.class, "", "FI_SOCKETS_IFACE", "lo,^docker0", "^ goes first");
        assertRefused(FiInfo.class, "", "FI_UDP_OFFLOAD", "never", "on or off");
        assertRefused(FiInfo.class, "", "FI_PSM2_DEVICES", "self,smh", "self, shm and hfi");
    }

    @Test
    void theSettingOfAProviderThatIsLeftOutIsNotRead() throws Exception {
        assertThat(run(FiInfo.class, "-p sockets", "FI_UDP_OFFLOAD", "never").success())
                .contains("provider: sockets");
    }

    @Test
    void theListOfSettingsStillShows() throws Exception {
        assertThat(run(FiInfo.class, "-e", "FI_PEER_TIMEOUT", "30").success()).contains("FI_PEER_TIMEOUT=30");
    }

    private static void assertRefused(Class<?> tool, String arguments, String variable, String text, String accepted)
            throws Exception {
        assertThat(run(tool, arguments, variable, text).failure(1))
                .hasLineCount(1)
                .contains(variable, "'" + text + "'", accepted);
    }

    private static Outcome run(Class<?> tool, String arguments, String variable, String text) throws Exception {
        try (Program program = Program.tool(tool, Map.of(variable, text), arguments)) {
            return program.finish();
        }
    }
}
