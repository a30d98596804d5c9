package dev.weft.benchmarks;

import dev.weft.Options;
import java.nio.ByteBuffer;
import org.openjdk.jmh.annotations.Benchmark;

/** One message, from the post to both completions. */
public class Messages extends TransferBenchmark {
    private static final ByteBuffer EMPTY = ByteBuffer.allocateDirect(0);

    @Benchmark
    public void tagged() {
        receive(in, 1);
        send(out, 1, Options.NONE);
        complete(2);
    }

    @Benchmark
    public void untagged() {
        while (!target.receive(in, null)) {
            poll();
        }
        while (!origin.send(peer, out, null)) {
            poll();
        }
        complete(2);
    }

    /** The message arrives before its receive. An empty message behind it, whose cost counts too, shows that it has. */
    @Benchmark
    public void unexpected() {
        receive(EMPTY, 2);
        send(out, 1, Options.QUIET);
        send(EMPTY, 2, Options.INJECT);
        complete(1);
        receive(in, 1);
        complete(1);
    }
}
