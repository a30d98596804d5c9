package dev.weft.benchmarks.tables;

import com.google.gson.Gson;
import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.stream.Collectors;

/**
 * {@code fi_bench}, with some options.
 *
 * @param launcher what goes before it, such as {@code env} and settings
 */
record Weft(String title, Command launcher, Command options) implements Contender {
    static final Weft PLAIN = with();

    private static final int WARM_UP_SECONDS = 5;

    /** A line of its output. */
    record Times(
            double usec,
            @SerializedName("p50_usec") double p50Usec,
            @SerializedName("p99_usec") double p99Usec) {}

    static Weft with(Object... options) {
        Command words = Command.of(options);
        return new Weft(("Weft " + String.join(" ", words.words())).strip(), Command.of(), words);
    }

    @Override
    public boolean does(Row row) {
        return true;
    }

    @Override
    public List<Double> time(List<Row> rows, double seconds) {
        return run(rows, seconds).stream().map(Times::usec).toList();
    }

    List<Times> run(List<Row> rows, double seconds) {
        Row first = rows.getFirst();
        String sizes = rows.stream().map(row -> Integer.toString(row.bytes())).collect(Collectors.joining(","));
        return launcher
                .with(first.medium().launcher())
                .with(first.isCollective() ? Command.of(Yardsticks.ISOLATED, "mpiexec.hydra", "-n", 2) : Command.of())
                .with(Command.ROOT.resolve("bin/fi_bench"), "--json", "-p", first.medium().provider, "-t", first.test())
                .with(first.medium() == Medium.DGRAM ? Command.of("-e", "dgram") : Command.of())
                .with("-S", sizes, "--seconds", seconds, "--warm-up", WARM_UP_SECONDS, options)
                .lines(rows.size() * (seconds + WARM_UP_SECONDS))
                .stream()
                .map(line -> new Gson().fromJson(line, Times.class))
                .toList();
    }
}
