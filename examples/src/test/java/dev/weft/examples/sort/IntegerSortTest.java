package dev.weft.examples.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.examples.Program;
import dev.weft.tests.Prerequisites;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("once")
class IntegerSortTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void everyClassPassesThePublishedVerification(int ranks) throws Exception {
        String mpiexec = "../.ci/isolated mpiexec.hydra -n " + ranks;
        Prerequisites.requireCommand(mpiexec + " true", "root, mpich, iproute2 and util-linux");
        try (Program sort = Program.java(List.of(mpiexec.split(" ")), IntegerSort.class.getName(), "S", "W", "A")) {
            assertThat(sort.output().lines())
                    .map(line -> line.replaceFirst(", [0-9.]+ s, .*", ""))
                    .containsExactly(
                            "class S, ranks " + ranks + ": 50 of 50 probes right, sorted",
                            "class W, ranks " + ranks + ": 50 of 50 probes right, sorted",
                            "class A, ranks " + ranks + ": 50 of 50 probes right, sorted");
        }
    }
}
