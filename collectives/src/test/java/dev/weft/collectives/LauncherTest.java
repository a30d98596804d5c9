package dev.weft.collectives;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.weft.FabricException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the real launcher in {@link JobTest} cannot be made to do. */
class LauncherTest {
    private static Map<String, String> words(String text) {
        return Arrays.stream(text.split(" "))
                .map(word -> word.split("=", 2))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    }

    @ParameterizedTest
    @ValueSource(strings = {"HOME=/", "SLURM_NTASKS=8 SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0"})
    void aProcessByItselfIsAJobOfOne(String environment) throws Exception {
        assertThat(Launcher.of(words(environment))).isSameAs(Launcher.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OMPI_COMM_WORLD_SIZE=4 PMIX_RANK=0    | OMPI_COMM_WORLD_SIZE=4 shows a launcher
            SLURM_STEP_NUM_TASKS=2                | srun --mpi=pmi2
            PMIX_RANK=0                           | does not serve PMI-1
            PMI_SIZE=2 PMI_RANK=0                 | does not serve PMI-1
            PMI_FD=999999 PMI_SIZE=2 PMI_RANK=0   | PMI_FD=999999: it is not an open socket
            PMI_FD=x                              | PMI_FD is 'x', not a number
            PMI_PORT=a:b:c PMI_ID=0               | cannot reach the launcher at PMI_PORT=a:b:c
            """)
    void aLauncherThatCannotBeReachedIsNamed(String environment, String message) {
        assertThatExceptionOfType(FabricException.class)
                .isThrownBy(() -> Launcher.of(words(environment)))
                .withMessageContaining(message);
    }

    @Test
    void aLongTextGoesInPiecesThatFitTheLaunchersLimit() throws Exception {
        Map<String, String> store = new HashMap<>();
        String text = "a = b\n; é".repeat(20);
        converse(
                line -> {
                    Map<String, String> words = words(line);
                    if (line.startsWith("cmd=put")) {
                        store.put(words.get("key").replaceFirst("-0-", "-1-"), words.get("value"));
                        return "cmd=put_result rc=" + (words.get("value").length() < 32 ? 0 : -1);
                    }
                    return line.startsWith("cmd=get ")
                            ? "value=" + store.get(words.get("key")) + "  cmd=get_result"
                            : usual(line);
                },
                launcher -> assertThat(launcher.exchange("topic", text)).containsExactly(text, text));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cmd=put_result rc=-1 msg=full   | but: cmd=put_result rc=-1 msg=full
            cmd=abort                       | but: cmd=abort
                                            | it closed the connection
            """)
    void aRefusalIsReported(String answer, String message) throws Exception {
        converse(
                line -> line.startsWith("cmd=put") ? answer : usual(line),
                launcher -> assertThatExceptionOfType(FabricException.class)
                        .isThrownBy(() -> launcher.exchange("topic", "text"))
                        .withMessageContaining(message));
    }

    @Test
    void ranksPreferANetworkThatAllAreOn() {
        List<String> offers = List.of(
                "verbs/IPV4 ib\nsockets/IPV4 public\nsockets/IPV4 cluster\nsockets/IPV4 -",
                "udp/IPV4 cluster\nsockets/IPV4 cluster\nsockets/IPV4 -");
        assertThat(List.of(Agreement.choose(offers, 0), Agreement.choose(offers, 1)))
                .containsExactly(2, 1);
        List<String> routed =
                List.of("sockets/IPV6 x\nsockets/IPV4 a\nsockets/IPV4 -", "sockets/IPV4 b\nsockets/IPV4 -");
        assertThat(List.of(Agreement.choose(routed, 0), Agreement.choose(routed, 1)))
                .containsExactly(1, 0);
    }

    private static String usual(String line) {
        return switch (words(line).get("cmd")) {
            case "initack" -> "cmd=initack\ncmd=set size=2\ncmd=set rank=0\ncmd=set debug=0";
            case "init" -> "cmd=response_to_init rc=0";
            case "get_maxes" -> "cmd=maxes vallen_max=32";
            case "get_my_kvsname" -> "cmd=my_kvsname kvsname=store";
            case "barrier_in" -> "cmd=barrier_out";
            default -> "cmd=finalize_ack";
        };
    }

    /** A null answer closes the connection. */
    private static void converse(UnaryOperator<String> answers, Team.Body<Launcher> client) throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            Team.threads(2, side -> {
                if (side == 0) {
                    serve(server, answers);
                } else {
                    try (Launcher launcher =
                            Launcher.of(words("PMI_ID=0 PMI_PORT=127.0.0.1:" + server.getLocalPort()))) {
                        client.run(launcher);
                    }
                }
            });
        }
    }

    private static void serve(ServerSocket server, UnaryOperator<String> answers) throws IOException {
        try (Socket socket = server.accept()) {
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
            for (String line, answer; (line = in.readLine()) != null && (answer = answers.apply(line)) != null; ) {
                socket.getOutputStream().write((answer + "\n").getBytes(US_ASCII));
            }
        }
    }
}
