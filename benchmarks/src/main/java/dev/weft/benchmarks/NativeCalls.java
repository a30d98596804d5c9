package dev.weft.benchmarks;

import dev.weft.kit.natives.NativeFunction;
import org.openjdk.jmh.annotations.Benchmark;

/** A call of a C function that does next to nothing. */
public class NativeCalls extends TimedBenchmark {
    private final NativeFunction abs = NativeFunction.inLibc("abs");

    @Benchmark
    public int threeArguments() {
        return abs.call(-1, 0, 0);
    }

    @Benchmark
    public int eightArguments() {
        return abs.call(-1, 0, 0, 0, 0, 0, 0, 0);
    }
}
