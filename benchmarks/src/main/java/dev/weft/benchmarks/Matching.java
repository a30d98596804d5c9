package dev.weft.benchmarks;

import dev.weft.Options;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** One 8-byte message that matches an exact tag among many that wait. */
@SuppressWarnings("NullAway.Init")
public class Matching extends PairBenchmark {
    /** What waits in the queue. */
    public enum Waiting {
        POSTED,
        UNEXPECTED
    }

    @Param
    public Waiting waiting;

    @Param({"10", "10000"})
    public int depth;

    private final ByteBuffer out = ByteBuffer.allocateDirect(Long.BYTES);
    private final ByteBuffer in = ByteBuffer.allocateDirect(Long.BYTES);
    private final SplittableRandom random = new SplittableRandom(1);

    @Override
    void prepare() {
        for (int tag = 0; tag < depth; tag++) {
            leaveWaiting(tag);
        }
    }

    /** The tag is random: any fixed order would come to match the oldest entry every time. */
    @Benchmark
    public void exactTag() {
        int tag = random.nextInt(depth);
        if (waiting == Waiting.POSTED) {
            send(out, tag, Options.INJECT);
        } else {
            receive(in, tag);
        }
        complete(1);
        leaveWaiting(tag);
    }

    private void leaveWaiting(int tag) {
        if (waiting == Waiting.POSTED) {
            receive(in, tag);
        } else {
            send(out, tag, Options.INJECT);
            poll();
        }
    }
}
