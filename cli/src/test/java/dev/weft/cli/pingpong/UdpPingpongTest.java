package dev.weft.cli.pingpong;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.cli.pingpong.Match.End;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code fi_pingpong} over udp, against Debian's and against itself. */
class UdpPingpongTest {
    /** libfabric 1.17 allows 1,472 bytes whatever the MTU, and each end leaves out the sizes above its own limit. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WEFT      | LIBFABRIC | 1500 | -e dgram        | 3
            LIBFABRIC | WEFT      | 1500 | -e dgram        | 3
            WEFT      | LIBFABRIC | 1500 | -e dgram -S all -I 2 | 21
            LIBFABRIC | WEFT      | 1500 | -e dgram -S all -I 2 | 21
            WEFT      | WEFT      | 64k  | -e dgram        | 4
            WEFT      | WEFT      | 1500 | -e rdm -m tagged | 6
            """)
    void playsWithCheckedData(End server, End client, String mtu, String options, int sizes) throws Exception {
        String all = "-p udp -c " + options;
        try (Match match = new Match(server, all, client, all, Map.of("FI_UDP_MTU", mtu))) {
            List<String> counts = Match.counts(match.client.finish().success());
            assertThat(Match.counts(match.server.finish().success()))
                    .hasSize(1 + sizes)
                    .isEqualTo(counts);
        }
    }
}
