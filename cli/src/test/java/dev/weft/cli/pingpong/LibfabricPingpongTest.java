package dev.weft.cli.pingpong;

import static dev.weft.cli.pingpong.Match.End.LIBFABRIC;
import static dev.weft.cli.pingpong.Match.End.WEFT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.cli.Program.Outcome;
import dev.weft.cli.pingpong.Match.End;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Debian's {@code fi_pingpong} at the other end. */
class LibfabricPingpongTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WEFT      | -p tcp -e msg
            LIBFABRIC | -p tcp -e msg
            WEFT      | -p net -e rdm -m msg
            LIBFABRIC | -p net -e rdm -m msg
            WEFT      | -p net -e rdm -m tagged
            LIBFABRIC | -p net -e rdm -m tagged
            """)
    void playsEverySizeWithCheckedData(End server, String options) throws Exception {
        String all = options + " -S all -c -I 3";
        try (Match match = match(server, all, all, Map.of())) {
            Outcome weft = weft(server, match);
            String libfabric =
                    (server == WEFT ? match.client : match.server).finish().success();
            assertThat(Match.counts(weft.success())).hasSize(1 + 46).isEqualTo(Match.counts(libfabric));
            assertThat(weft.out().lines().findFirst())
                    .isEqualTo(libfabric.lines().findFirst());
            assertThat(weft.err()).contains("the peer is libfabric at sockets://127.0.0.1:");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WEFT      | -c        | ''     | 255 | Error at iteration=1 size=64 byte=0
            WEFT      | -S 64     | -S 100 | 1   | a message of 100 bytes arrived where 64 were due
            WEFT      | -I 5      | -I 4   | 1   | the peer has fewer iterations
            WEFT      | -I 4      | -I 5   | 1   | the peer has more iterations
            LIBFABRIC | ''        | -S 64  | 1   | the peer has fewer sizes
            LIBFABRIC | -m tagged | ''     | 1   | the peer is silent
            """)
    void differingOptionsEndTheRun(End server, String ours, String theirs, int status, String message)
            throws Exception {
        String common = "-p net -e rdm ";
        Map<String, String> environment =
                Map.of("FI_PEER_TIMEOUT", message.contains("silent") ? "2s" : "30s", "FI_LINGER", "0");
        try (Match match = match(server, common + ours, common + theirs, environment)) {
            assertThat(weft(server, match).failure(status)).contains(message, "the same options");
        }
    }

    @Test
    void datagramsOfSocketsAreRefusedWithTheRemedy() throws Exception {
        try (Match match = match(WEFT, "-p sockets", "-p udp", Map.of("FI_LINGER", "0"))) {
            assertThat(match.server.finish().failure(1)).contains("are UDP", "-p tcp -e msg");
        }
    }

    private static Match match(End server, String ours, String theirs, Map<String, String> environment)
            throws IOException {
        return server == WEFT
                ? new Match(WEFT, ours, LIBFABRIC, theirs, environment)
                : new Match(LIBFABRIC, theirs, WEFT, ours, environment);
    }

    private static Outcome weft(End server, Match match) throws InterruptedException {
        return (server == WEFT ? match.server : match.client).finish();
    }
}
