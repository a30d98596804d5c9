package dev.weft.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.cli.Program;
import dev.weft.cli.Program.Outcome;
import dev.weft.tests.Prerequisites;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "shm needs Linux")
class FiBenchTest {
    private static final String BRIEFLY = " --seconds 0.01 --json";

    /** A run that prints its first line soon, and then goes on for minutes. */
    private static final String AT_LENGTH = " -t lat --seconds 0.05 -S 8" + ",8".repeat(2000);

    @Test
    void runsEveryUsableProviderByItself() throws Exception {
        try (Program bench = start(Map.of("FI_PROVIDER", "sockets,shm"), "--seconds 0.01")) {
            assertThat(bench.finish().success().lines())
                    .map(line -> String.join(" ", Program.words(line).subList(0, 4)))
                    .containsExactly(
                            "provider route test bytes",
                            "sockets sockets lat 8",
                            "sockets sockets stream 8",
                            "sockets sockets stream 4096",
                            "sockets sockets stream 1048576",
                            "shm shm lat 8",
                            "shm shm stream 8",
                            "shm shm stream 4096",
                            "shm shm stream 1048576");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -p tcp -c                 | sockets | sockets
            -p shm --defaults         | shm     | shm
            -p sockets,shm            | sockets | shm
            """)
    void runsEveryTestAndNamesTheRoute(String arguments, String provider, String route) throws Exception {
        List<JsonObject> lines;
        try (Program bench = start(arguments + " -t lat,stream,write,read,atomic -S 0,100,300k" + BRIEFLY)) {
            lines = bench.finish()
                    .success()
                    .lines()
                    .map(line -> JsonParser.parseString(line).getAsJsonObject())
                    .toList();
        }
        assertThat(lines)
                .map(line -> line.get("test").getAsString() + " " + line.get("size"))
                .hasSize(13)
                .contains("lat 0", "stream 100", "write 307200", "read 100", "atomic 8");
        assertThat(lines).allSatisfy(line -> {
            assertThat(line.keySet())
                    .containsExactly(
                            "provider",
                            "route",
                            "test",
                            "size",
                            "usec",
                            "p50_usec",
                            "p99_usec",
                            "ops_per_s",
                            "bytes_per_s");
            assertThat(line.get("provider").getAsString()).isEqualTo(provider);
            assertThat(line.get("route").getAsString()).isEqualTo(route);
            double rate = line.get("ops_per_s").getAsDouble();
            assertThat(line.get("usec").getAsDouble() * rate).isCloseTo(1e6, withinPercentage(0.01));
            assertThat(line.get("bytes_per_s").getAsDouble())
                    .isCloseTo(rate * line.get("size").getAsInt(), withinPercentage(0.01));
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -p tcp -e msg --untagged --memory heap --wait block     | lat,stream,duplex,write,read | 8,100k
            -p shm --memory region --wait counter --posted 20000    | lat,stream,duplex,write,read | 8,100k
            -p tcp --wait futures --idle 3                          | lat,stream,duplex            | 8,100k
            -p shm --wait calls --untagged                          | lat,stream                   | 8,100k
            -p shm --threads 2                                      | lat,stream,duplex            | 8,100k
            -p udp -e dgram --cold --beside shm                     | lat                          | 8
            """)
    void variantsMoveTheRightBytes(String variant, String tests, String sizes) throws Exception {
        try (Program bench = start(variant + " -c -t " + tests + " -S " + sizes + BRIEFLY)) {
            assertThat(bench.finish().success().lines())
                    .map(line -> JsonParser.parseString(line).getAsJsonObject())
                    .hasSize(tests.split(",").length * sizes.split(",").length)
                    .allSatisfy(line -> assertThat(line.get("p50_usec").getAsDouble())
                            .isPositive()
                            .isLessThanOrEqualTo(line.get("p99_usec").getAsDouble()));
        }
    }

    @Test
    void rankZeroReportsTheCollectivesOfAJob() throws Exception {
        String mpiexec = "../.ci/isolated mpiexec.hydra -n 3";
        Prerequisites.requireCommand(mpiexec + " true", "root, mpich, iproute2 and util-linux");
        String arguments = "-p sockets,shm -c -t barrier,allreduce,alltoall -S 8,300k" + BRIEFLY;
        try (Program bench = Program.tool(mpiexec, FiBench.class, Map.of(), arguments)) {
            assertThat(bench.finish().success().lines())
                    .map(line -> JsonParser.parseString(line).getAsJsonObject())
                    .allMatch(line -> line.get("ranks").getAsInt() == 3
                            && line.get("usec").getAsDouble() > 0)
                    .allMatch(line -> line.get("route").getAsString().equals("shm"))
                    .map(line -> line.get("test").getAsString() + " " + line.get("size"))
                    .containsExactly("barrier 0", "allreduce 8", "allreduce 307200", "alltoall 8", "alltoall 307200");
        }
    }

    @Test
    void aServerServesWhatItHasAndTheClientNamesTheRest() throws Exception {
        try (Program server = start(Map.of("FI_PROVIDER", "^shm"), "--listen 127.0.0.1:0");
                Program client = start(Map.of("FI_PROVIDER", "sockets,shm"), address(server) + " -t lat" + BRIEFLY)) {
            Outcome outcome = client.finish();
            assertThat(outcome.success()).hasLineCount(1).contains("\"provider\":\"sockets\"");
            assertThat(outcome.err()).contains("left out shm", "FI_PROVIDER=^shm");
            server.finish().success();
        }
    }

    @Test
    void aKilledPeerEndsTheRun() throws Exception {
        try (Program bench = start("-p shm" + AT_LENGTH)) {
            bench.awaitOutput(" lat ");
            bench.handle().children().forEach(ProcessHandle::destroyForcibly);
            assertThat(bench.finish().failure(1)).containsIgnoringCase("peer");
        }
    }

    @Test
    void aKilledClientEndsTheServer() throws Exception {
        try (Program server = start("--listen 127.0.0.1:0");
                Program client = start(address(server) + " -p sockets" + AT_LENGTH)) {
            client.awaitOutput(" lat ");
            client.handle().destroyForcibly();
            assertThat(server.finish().failure(1)).containsIgnoringCase("peer");
        }
    }

    @Test
    void aStoppedPeerEndsTheRunAndIsNotLeftBehind() throws Exception {
        try (Program bench = start(Map.of("FI_PEER_TIMEOUT", "8s", "FI_LINGER", "0"), "-p shm" + AT_LENGTH)) {
            bench.awaitOutput(" lat ");
            ProcessHandle peer = bench.handle().children().findFirst().orElseThrow();
            assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + peer.pid())
                            .start()
                            .waitFor())
                    .isZero();
            assertThat(bench.finish().failure(1)).contains("silent", "FI_PEER_TIMEOUT");
            assertThat(peer.isAlive()).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -t latt                   | 22 | Did you mean lat?
            -p sokets                 | 61 | Did you mean sockets?
            -p sockets,shmm           | 61 | Did you mean shm?
            -S 4q                     | 1  | '4q' is not a size
            -S 2g                     | 1  | above the limit of 1g
            -t atomic -S 4k           | 1  | its size is 8
            -t allreduce -S 12        | 1  | multiples of 8
            -t lat,barrier            | 1  | no other test
            --wait blok               | 22 | Did you mean block?
            --wait futures -t write   | 1  | does not go with the write test
            --threads 0               | 1  | --threads must be
            --posted 9 --untagged     | 1  | need tagged messages
            --idle 9 -e msg           | 1  | needs an rdm endpoint
            -t barrier --memory heap  | 1  | --memory does not go with barrier
            --cold -p shm             | 1  | cold only once
            --seconds 0               | 1  | --seconds must be
            --seconds NaN             | 1  | --seconds must be
            127.0.0.1                 | 1  | is not HOST:PORT
            --listen 99999            | 1  | 99999
            --listen 127.0.0.1:0 -c   | 1  | the client chooses
            """)
    void refusesBadOptions(String arguments, int status, String message) {
        assertThat(Program.call(new FiBench(), arguments).failure(status)).contains(message);
    }

    @Test
    void readsTheKernelsListOfCpus() {
        assertThat(Pin.parseList("2-4,8,10-11")).containsExactly(2, 3, 4, 8, 10, 11);
    }

    private static String address(Program server) {
        return server.awaitOutput("listening on (\\S+)\\R");
    }

    private static Program start(String arguments) throws IOException {
        return start(Map.of(), arguments);
    }

    private static Program start(Map<String, String> environment, String arguments) throws IOException {
        return Program.tool(FiBench.class, environment, arguments);
    }
}
