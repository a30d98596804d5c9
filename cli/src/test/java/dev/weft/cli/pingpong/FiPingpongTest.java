package dev.weft.cli.pingpong;

import static dev.weft.cli.pingpong.Match.End.WEFT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.cli.Program;
import dev.weft.cli.Program.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Weft's program at both ends. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "shm needs Linux")
class FiPingpongTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "-p tcp -e msg", "-p net -e rdm -m tagged", "-p shm -e rdm", "-p shm -e msg -m tagged"})
    void playsOnEveryProviderAndEndpointType(String options) throws Exception {
        try (Match match = match(options + " -c -I 3", options + " -c -I 3")) {
            List<String> table = Match.counts(match.client.finish().success());
            assertThat(table).startsWith("bytes #sent #ack total", "64 3 =3 384", "256 3 =3 1.5k", "1k 3 =3 6k");
            assertThat(Match.counts(match.server.finish().success())).isEqualTo(table);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -e rdm -m tagged | -e rdm        | -m tagged
            -e msg           | -e rdm        | -e msg
            -e rdm -p shm    | -e rdm -p tcp | on shm
            """)
    void bothEndsSayThatTheOptionsDiffer(String serverOptions, String clientOptions, String named) throws Exception {
        try (Match match = match(serverOptions, clientOptions)) {
            for (Outcome outcome : List.of(match.client.finish(), match.server.finish())) {
                assertThat(outcome.failure(1)).contains("the options differ", named);
            }
        }
    }

    @Test
    void aKilledPeerEndsTheRun() throws Exception {
        String options = "-e rdm -p shm -I 2000000000";
        try (Match match = match(options, options)) {
            match.server.awaitOutput("the peer is Weft");
            match.client.handle().destroyForcibly();
            assertThat(match.server.finish().failure(1)).containsPattern("peer has gone|failed");
        }
    }

    @Test
    void aServerThatSaysNothingEndsTheRun() throws Exception {
        try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Program client = Program.tool(
                        FiPingpong.class,
                        Map.of("FI_PEER_TIMEOUT", "300ms"),
                        "-P " + mute.getLocalPort() + " 127.0.0.1")) {
            assertThat(client.finish().failure(1)).contains("silent", "the name of its endpoint");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -e rmd             | 22 | Did you mean rdm?
            -m taged           | 22 | Did you mean tagged?
            -p sokets          | 61 | Did you mean sockets?
            -p shm             | 61 | not DGRAM
            -I 0               | 1  | at least 1
            -S big             | 1  | is not a size
            -B 70000           | 1  | 70000
            -6 127.0.0.1       | 1  | no IPv6 address
            """)
    void refusesBadOptions(String arguments, int status, String message) {
        assertThat(Program.call(new FiPingpong(), "-s 127.0.0.1 " + arguments).failure(status))
                .contains(message);
    }

    @Test
    void printsRowsAsLibfabricDoes() {
        assertThat(Table.row(256, 3, 3, 44_000))
                .isEqualTo("256     3       =3       1.5k        0.00s     34.91       7.33       0.14");
        assertThat(Table.row(6 << 20, 12_500, 10_000, 1)).startsWith("6m      12k     +2k      146g ");
        assertThat(Table.row(0, 1, 2, 1)).startsWith("0       1       -1       0 ");
    }

    private static Match match(String serverOptions, String clientOptions) throws IOException {
        return new Match(WEFT, serverOptions, WEFT, clientOptions, Map.of());
    }
}
