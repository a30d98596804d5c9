package dev.weft.benchmarks.tables;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The times of contenders that ran in turn, several times over, on rows that differ only in size. */
final class Race {
    private record Entry(Contender contender, Row row) {}

    private final Map<Entry, List<Double>> usec = new HashMap<>();

    Race(List<? extends Contender> contenders, List<Row> rows, int runs, double seconds) {
        for (int run = 0; run < runs; run++) {
            for (Contender contender : contenders) {
                List<Row> own = rows.stream().filter(contender::does).toList();
                List<Double> times = own.isEmpty() ? List.of() : contender.time(own, seconds);
                for (int i = 0; i < own.size(); i++) {
                    times(contender, own.get(i)).add(times.get(i));
                }
            }
        }
    }

    /** Sorts rows into the groups that one race can take. */
    static List<List<Row>> heats(List<Row> rows) {
        return List.copyOf(rows.stream()
                .distinct()
                .collect(Collectors.groupingBy(
                        row -> row.medium() + row.test(), LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    double medianUsec(Contender contender, Row row) {
        return Table.median(times(contender, row).stream().mapToDouble(Double::doubleValue));
    }

    /** How many times as fast as the second the first is. It is taken within each run, since the machine's speed drifts. */
    double speedRatio(Contender first, Contender second, Row row) {
        List<Double> firstUsec = times(first, row);
        List<Double> secondUsec = times(second, row);
        return Table.median(
                IntStream.range(0, firstUsec.size()).mapToDouble(run -> secondUsec.get(run) / firstUsec.get(run)));
    }

    private List<Double> times(Contender contender, Row row) {
        return usec.computeIfAbsent(new Entry(contender, row), entry -> new ArrayList<>());
    }
}
