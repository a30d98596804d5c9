package dev.weft.benchmarks;

import dev.weft.Access;
import dev.weft.RemoteRegion;
import org.openjdk.jmh.annotations.Benchmark;

/** One write or read of an allocated region, from the post to the completion. */
@SuppressWarnings("NullAway.Init")
public class RemoteMemory extends TransferBenchmark {
    private RemoteRegion region;

    @Override
    void prepare() {
        super.prepare();
        region = target.domain().allocate(size, Access.values()).remote();
    }

    @Benchmark
    public void write() {
        while (!origin.rma().write(peer, region, 0, out, null)) {
            poll();
        }
        complete(1);
    }

    @Benchmark
    public void read() {
        while (!origin.rma().read(peer, region, 0, in, null)) {
            poll();
        }
        complete(1);
    }
}
