package dev.weft.benchmarks;

import dev.weft.Options;
import java.nio.ByteBuffer;
import org.openjdk.jmh.annotations.Benchmark;

/** One message, from the post to both completions. */
public class Messages extends TransferBenchmark {
    private static final ByteBuffer EMPTY = ByteBuffer.allocateDirect(0);
    private static final int HEADER_BYTES = 4;

    private ByteBuffer[] gather = {};
    private ByteBuffer[] scatter = {};

    @Override
    void prepare() {
        super.prepare();
        gather = split(out);
        scatter = split(in);
    }

    private ByteBuffer[] split(ByteBuffer whole) {
        return new ByteBuffer[] {whole.slice(0, HEADER_BYTES), whole.slice(HEADER_BYTES, size - HEADER_BYTES)};
    }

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

    /** A header and the rest, each in a buffer of its own on both sides. */
    @Benchmark
    public void vectored() {
        while (!target.receive(null, scatter, null)) {
            poll();
        }
        while (!origin.send(peer, gather, 0, Options.NONE, null)) {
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
