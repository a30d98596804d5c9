package dev.weft.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.Completion;
import dev.weft.CompletionHandler;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.Threading;
import java.nio.ByteBuffer;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Two endpoints on loopback, each in a domain of its own. A benchmark's time is the sum of both sides' work. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls the set-up.
public abstract class PairBenchmark extends TimedBenchmark {
    /** Who locks, and who makes progress. */
    public enum Driving {
        /** No lock and no thread. */
        MANUAL,
        /** Thread-safe, with automatic progress. */
        DEFAULTS
    }

    /** Where buffers live. */
    public enum Memory {
        DIRECT,
        HEAP;

        ByteBuffer allocate(int bytes) {
            return this == DIRECT ? ByteBuffer.allocateDirect(bytes) : ByteBuffer.allocate(bytes);
        }
    }

    @Param({"shm", "sockets"})
    public String provider;

    @Param
    public Driving driving;

    Endpoint origin;
    Endpoint target;
    Peer peer;
    long fetched;

    private final CompletionHandler handler = this::count;
    private int completions;

    @Setup
    public void open() {
        Hints hints = Hints.of(EndpointType.RDM).provider(provider).require(Capability.TAGGED);
        if (!provider.equals("shm")) {
            hints = hints.bind(new Address(provider, "127.0.0.1", 0));
        }
        if (driving == Driving.MANUAL) {
            hints = hints.threading(Threading.DOMAIN).progress(Progress.MANUAL);
        }
        origin = Fabrics.open(hints);
        target = Fabrics.open(hints);
        peer = origin.peers().insert(target.address());
        // JMH would count a tear-down's garbage toward the last iteration, so the endpoints close with the JVM.
        Runtime.getRuntime().addShutdownHook(new Thread(origin::close));
        Runtime.getRuntime().addShutdownHook(new Thread(target::close));
        prepare();
    }

    /** Sets up what the benchmarks use, once the endpoints are open. */
    abstract void prepare();

    final void send(ByteBuffer buffer, long tag, Options options) {
        while (!origin.tagged().send(peer, buffer, 0, buffer.capacity(), tag, 0, options, null)) {
            poll();
        }
    }

    final void receive(ByteBuffer buffer, long tag) {
        while (!target.tagged().receive(buffer, tag, null)) {
            poll();
        }
    }

    final void poll() {
        origin.completions().poll(handler);
        target.completions().poll(handler);
    }

    /** Polls until this many more operations have completed, on the two sides together. */
    final void complete(int count) {
        while (completions < count) {
            poll();
        }
        completions -= count;
    }

    private void count(Completion completion) {
        if (!completion.ok()) {
            throw requireNonNull(completion.cause());
        }
        fetched = completion.value();
        completions++;
    }
}
