package dev.weft.benchmarks.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesTest {
    /** Gives these times in turn. */
    private record Scripted(String title, Iterator<Double> usec) implements Contender.RowByRow {
        Scripted(String title, Double... usec) {
            this(title, List.of(usec).iterator());
        }

        @Override
        public boolean does(Row row) {
            return true;
        }

        @Override
        public double time(Row row, double seconds) {
            return usec.next();
        }
    }

    @Test
    void aGoalIsJudgedByTheMedianOfEachRunsRatio() {
        Row row = Row.parse("shm-stream-8").orElseThrow();
        Contender weft = new Scripted("Weft", 1.0, 10.0, 4.0);
        Contender ucx = new Scripted("UCX 1", 3.0, 25.0, 4.0);
        Contender jucx = new Scripted("JUCX 1", 1.0, 1.0, 1.0);
        Contender libfabric = new Scripted("libfabric 2", 3.0, 39.0, 40.0);
        Race race = new Race(List.of(weft, jucx, ucx, libfabric), List.of(row), 3, 1);

        assertThat(race.medianUsec(weft, row)).isEqualTo(4);
        assertThat(race.speedRatio(weft, ucx, row)).isEqualTo(2.5);
        assertThat(Compare.verdicts(row, weft, List.of(jucx, ucx, libfabric), race))
                .isEqualTo("2 × UCX: met; 4 × libfabric: **missed**");
        assertThat(Compare.verdicts(row, weft, List.of(jucx), race))
                .isEqualTo("2 × UCX: not run; 4 × libfabric: not run");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            shm-lat-8,            0.25, shm-lat-8,         0.25 µs
            tcp-stream-4096,      0.5,  tcp-stream-4k,     2 M/s
            udp1500-stream-1024K, 100,  udp1500-stream-1m, 10.5 GB/s
            shm-barrier-0,        1234, shm-barrier-0,     1230 µs
            """)
    void aRowHasOneNameAndAUnit(String typed, double usec, String name, String shown) {
        Row row = Row.parse(typed).orElseThrow();
        assertThat(row).hasToString(name);
        assertThat(row.show(usec)).isEqualTo(shown);
    }

    @Test
    void patternsMatchWholeParts() {
        List<String> names = List.of("udp-lat-8", "udp-stream-8", "udp1500-stream-1m");
        assertThat(Table.select("udp", names)).containsExactly("udp-lat-8", "udp-stream-8");
        assertThat(Table.select("stream", names)).containsExactly("udp-stream-8", "udp1500-stream-1m");
        assertThat(Table.select("*-1m", names)).containsExactly("udp1500-stream-1m");
        assertThatThrownBy(() -> Table.select("ud", names)).hasMessageContaining("matches none of udp-lat-8");
    }

    @Test
    void aCliffIsADropFromAnySmallerSizeThatTheCachesDoNotExplain() {
        List<Cliffs.Drop> drops = Cliffs.drops(
                List.of(0, 10, 20, 30, 40), List.of(0.0, 8.0, 6.0, 4.0, 2.0), bytes -> bytes == 40 ? 1 : 4);
        assertThat(drops)
                .containsExactly(
                        new Cliffs.Drop(10, 30, 0.5), new Cliffs.Drop(10, 20, 0.75), new Cliffs.Drop(10, 40, 1));
    }
}
