package dev.weft.benchmarks;

import java.nio.ByteBuffer;
import org.openjdk.jmh.annotations.Param;

/** A pair, with a buffer for each side. The largest size is the eager limit, up to which nothing may be allocated. */
@SuppressWarnings("NullAway.Init")
public abstract class TransferBenchmark extends PairBenchmark {
    @Param({"8", "4096", "65536"})
    public int size;

    @Param
    public Memory memory;

    ByteBuffer out;
    ByteBuffer in;

    @Override
    void prepare() {
        out = memory.allocate(size);
        in = memory.allocate(size);
    }
}
