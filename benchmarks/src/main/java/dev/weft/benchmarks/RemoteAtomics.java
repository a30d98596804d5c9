package dev.weft.benchmarks;

import dev.weft.Access;
import dev.weft.RemoteRegion;
import org.openjdk.jmh.annotations.Benchmark;

/** One atomic on an allocated region, from the post to the completion. */
@SuppressWarnings("NullAway.Init")
public class RemoteAtomics extends PairBenchmark {
    private RemoteRegion region;

    @Override
    void prepare() {
        region = target.domain().allocate(Long.BYTES, Access.values()).remote();
    }

    @Benchmark
    public long fetchAdd() {
        while (!origin.atomics().fetchAdd(peer, region, 0, 1, null)) {
            poll();
        }
        complete(1);
        return fetched;
    }
}
