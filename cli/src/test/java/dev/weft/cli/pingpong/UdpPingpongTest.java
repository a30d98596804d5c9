package dev.weft.cli.pingpong;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.cli.pingpong.Match.End;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code fi_pingpong} over udp, against Debian's and against itself. */
class UdpPingpongTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WEFT      | LIBFABRIC | -e dgram        | 3
            LIBFABRIC | WEFT      | -e dgram        | 3
            WEFT      | LIBFABRIC | -e dgram -S all -I 2 | 21
            LIBFABRIC | WEFT      | -e dgram -S all -I 2 | 21
            WEFT      | WEFT      | -e dgram        | 4
            WEFT      | WEFT      | -e rdm -m tagged | 6
            """)
    void playsWithCheckedData(End server, End client, String options, int sizes) throws Exception {
        String all = "-p udp -c " + options;
        try (Match match = new Match(server, all, client, all, Map.of())) {
            List<String> counts = Match.counts(match.client.finish().success());
            assertThat(Match.counts(match.server.finish().success()))
                    .hasSize(1 + sizes)
                    .isEqualTo(counts);
        }
    }
}
