package dev.weft.benchmarks.tables;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The plots against size. It writes the figures to {@code benchmarks/target}, and {@code plot.gp} draws them. */
@CommandLine.Command(
        name = "plot",
        sortOptions = false,
        description = "Plots latency and throughput against size on shm and tcp, beside libfabric and UCX.")
public final class Plot extends Measuring {
    private static final List<Integer> SIZES = IntStream.of(3, 6, 8, 10, 12, 14, 16, 18, 20, 22)
            .mapToObj(power -> 1 << power)
            .toList();

    @Mixin
    private Installed installed = new Installed();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "Where latency.svg and throughput.svg go (default: docs)")
    private Path output = Command.ROOT.resolve("docs");

    Plot() {
        super(2, 0.1);
    }

    public static void main(String[] arguments) {
        System.exit(new Plot().parser().execute(arguments));
    }

    @Override
    void measure() throws IOException {
        Command.of("gnuplot", "--version").lines();
        Files.createDirectories(output);
        List<Contender> contenders = new ArrayList<>(List.of(Weft.PLAIN));
        contenders.addAll(installed.libfabric());
        contenders.addAll(installed.ucx());
        Path figures = Command.BENCHMARKS.resolve("target");
        for (Medium medium : List.of(Medium.SHM, Medium.TCP)) {
            for (String test : List.of("lat", "stream")) {
                Path file = figures.resolve(medium + "-" + test + ".csv");
                Files.write(file, sweep(contenders, medium, test));
                System.out.println(file);
            }
        }
        Command.of("gnuplot", "-c", Command.BENCHMARKS.resolve("plot.gp"), figures, output, contenders.size())
                .lines();
        List.of("latency.svg", "throughput.svg").forEach(name -> System.out.println(output.resolve(name)));
    }

    /** A line for each size, with each contender's microseconds. */
    private List<String> sweep(List<Contender> contenders, Medium medium, String test) {
        List<Row> rows =
                SIZES.stream().map(bytes -> new Row(medium, test, bytes)).toList();
        Race race = new Race(contenders, rows, runs, seconds);
        List<String> lines = new ArrayList<>();
        lines.add("bytes," + contenders.stream().map(Contender::title).collect(Collectors.joining(",")));
        for (Row row : rows) {
            lines.add(row.bytes() + ","
                    + contenders.stream()
                            .map(contender -> Table.figure(race.medianUsec(contender, row)))
                            .collect(Collectors.joining(",")));
        }
        return lines;
    }
}
