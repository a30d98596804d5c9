package dev.weft.benchmarks;

import dev.weft.Options;
import java.nio.ByteBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;

/** The cheapest calls. */
@SuppressWarnings("NullAway.Init")
public class SmallMessages extends PairBenchmark {
    private static final int WINDOW = 64;

    @Param
    public Memory memory;

    private ByteBuffer out;
    private ByteBuffer in;

    @Override
    void prepare() {
        out = memory.allocate(Long.BYTES);
        in = memory.allocate(Long.BYTES);
        inject();
    }

    @Benchmark
    public void inject() {
        receive(in, 1);
        send(out, 1, Options.INJECT);
        complete(1);
    }

    /** Injects that follow each other, and so can be gathered. */
    @Benchmark
    @OperationsPerInvocation(WINDOW)
    public void injectWindow() {
        for (int i = 0; i < WINDOW; i++) {
            receive(in, 1);
        }
        for (int i = 0; i < WINDOW; i++) {
            send(out, 1, Options.INJECT);
        }
        complete(WINDOW);
    }

    /** One poll of a connected endpoint that finds nothing. */
    @Benchmark
    @OperationsPerInvocation(2)
    public void emptyPoll() {
        poll();
    }
}
