package dev.weft.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs under MPICH's real launcher, in network namespaces of their own. */
class JobTest {
    private static final String KEYS = ", with the key admitted, without it refused";
    private static final List<String> RANK = Rank.java(Rank.class);

    @TempDir
    Path directory;

    @BeforeAll
    static void needsMpich() throws Exception {
        Prerequisites.requireCommand("../.ci/isolated mpiexec.hydra true", "root, mpich, iproute2 and util-linux");
    }

    /** The lines are all that is printed, so this also shows that no JDK warns about the inherited socket. */
    @Test
    void fourRanksMeetUnderMpiexec() throws Exception {
        assertThat(run(0, List.of("mpiexec.hydra", "-n", "4"), RANK))
                .containsExactlyInAnyOrder(
                        "0 of 4 on shm [-, shm, shm, shm]",
                        "1 of 4 on shm [shm, -, shm, shm]",
                        "2 of 4 on shm [shm, shm, -, shm]",
                        "3 of 4 on shm [shm, shm, shm, -]" + KEYS);
    }

    @Test
    void fourRanksMeetAcrossTwoNetworkNamespaces() throws Exception {
        assertThat(run(0, List.of("unshare", "--mount", "src/test/sh/two-hosts", directory.toString()), RANK))
                .containsExactlyInAnyOrder(
                        "0 of 4 on sockets [-, shm, sockets, sockets]",
                        "1 of 4 on sockets [shm, -, sockets, sockets]",
                        "2 of 4 on sockets [sockets, sockets, -, shm]",
                        "3 of 4 on sockets [sockets, sockets, shm, -]" + KEYS);
    }

    @Test
    void ranksThatDialTheLauncherTakeTheProviderThatAllHave() throws Exception {
        assertThat(run(0, List.of("mpiexec.hydra", "-pmi-port"), RANK, only("sockets"), RANK))
                .containsExactlyInAnyOrder("0 of 2 on sockets [-, sockets]", "1 of 2 on sockets [sockets, -]" + KEYS);
    }

    @Test
    void ranksWithNoProviderInCommonSaySo() throws Exception {
        List<String> first = List.of("mpiexec.hydra", "-env", "FI_PROVIDER", "sockets");
        assertThat(String.join("\n", run(1, first, RANK, only("shm"), RANK)))
                .contains("no provider in common: rank 0 has [sockets/IPV4", "rank 1 has [shm/NAME]");
    }

    @Test
    void withNoLauncherAProcessIsAJobOfOne() throws Exception {
        assertThat(run(0, RANK)).containsExactly("0 of 1 on shm [-]" + KEYS);
    }

    private static List<String> only(String provider) {
        return List.of(":", "-env", "FI_PROVIDER", provider);
    }

    @SafeVarargs
    private List<String> run(int expectedSign, List<String>... parts) throws IOException, InterruptedException {
        // Providers would log the refusal that Rank provokes.
        List<String> command = new ArrayList<>(List.of("../.ci/isolated", "env", "FI_LOG_PROV=core"));
        for (List<String> part : parts) {
            command.addAll(part);
        }
        Path output = directory.resolve("output");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean ended = process.waitFor(Team.PATIENCE_SECONDS, TimeUnit.SECONDS);
            assertThat(ended ? Integer.signum(process.exitValue()) : -1)
                    .as("how it ended, after:%n%s", Files.readString(output))
                    .isEqualTo(expectedSign);
            return Files.readAllLines(output);
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
