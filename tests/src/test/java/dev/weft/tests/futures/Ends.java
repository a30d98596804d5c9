package dev.weft.tests.futures;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Peer;
import dev.weft.futures.FutureEndpoint;
import java.nio.ByteBuffer;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Two endpoints on loopback. */
final class Ends implements AutoCloseable {
    static final long PATIENCE_SECONDS = 60;
    private static final long ROUND_TRIP_TAG = 1 << 20;

    final FutureEndpoint a;
    final FutureEndpoint b;
    final Peer toB;
    final Peer fromA;

    Ends(String provider) {
        this(hints(provider));
    }

    Ends(Hints hints) {
        a = FutureEndpoint.open(hints);
        b = FutureEndpoint.open(hints);
        toB = a.peer(b.address());
        fromA = b.peer(a.address());
    }

    static Hints hints(String provider) {
        Hints hints = Hints.of(EndpointType.RDM).provider(provider);
        return provider.equals("shm") ? hints : hints.domain("lo");
    }

    static ByteBuffer number(long value) {
        return ByteBuffer.allocate(Long.BYTES).putLong(0, value);
    }

    static <T> T result(Future<T> future) throws Exception {
        return future.get(PATIENCE_SECONDS, SECONDS);
    }

    static Throwable failure(Future<?> future) {
        return catchThrowableOfType(ExecutionException.class, () -> result(future))
                .getCause();
    }

    /** Afterwards, whatever {@code a} sent before has left it. */
    void roundTrip() throws Exception {
        result(a.send(toB, number(0), ROUND_TRIP_TAG));
        result(b.receive(number(0), ROUND_TRIP_TAG));
        result(b.send(fromA, number(0), ROUND_TRIP_TAG));
        result(a.receive(number(0), ROUND_TRIP_TAG));
    }

    @Override
    public void close() {
        try (b) {
            a.close();
        }
    }
}
