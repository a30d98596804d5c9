package dev.weft.examples.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.examples.Program;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntegerSortTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void everyClassPassesThePublishedVerification(int ranks) throws Exception {
        try (Program sort = Program.java(Program.mpiexec(ranks), IntegerSort.class.getName(), "S", "W", "A")) {
            assertThat(sort.output().lines())
                    .map(line -> line.replaceFirst(", [0-9.]+ s, .*", ""))
                    .containsExactly(
                            "class S, ranks " + ranks + ": 50 of 50 probes right, sorted",
                            "class W, ranks " + ranks + ": 50 of 50 probes right, sorted",
                            "class A, ranks " + ranks + ": 50 of 50 probes right, sorted");
        }
    }
}
