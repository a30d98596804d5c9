package dev.weft.benchmarks.tables;

import dev.weft.cli.Tool;
import dev.weft.cli.ToolException;
import dev.weft.cli.bench.Pin;
import java.io.IOException;
import picocli.CommandLine.Option;

/** A command that times programs on two CPUs. */
abstract class Measuring extends Tool {
    @Option(
            names = {"-n", "--runs"},
            paramLabel = "RUNS",
            description = "How often each program runs (default: ${DEFAULT-VALUE})")
    int runs;

    @Option(
            names = {"-s", "--seconds"},
            paramLabel = "SECONDS",
            description = "How long each run measures (default: ${DEFAULT-VALUE})")
    double seconds;

    Measuring(int runs, double seconds) {
        this.runs = runs;
        this.seconds = seconds;
    }

    abstract void measure() throws IOException;

    @Override
    public final Integer call() throws IOException {
        if (runs < 1 || !(seconds >= 0.001 && seconds <= 3600)) {
            throw new ToolException("-n must be at least 1, and -s from 0.001 to 3600");
        }
        if (Pin.cpus().length < 2) {
            throw new ToolException("two CPUs are needed");
        }
        measure();
        return 0;
    }
}
