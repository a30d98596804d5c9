package dev.weft.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Completion;
import dev.weft.CompletionHandler;
import dev.weft.CompletionQueue;
import dev.weft.ConnectionRequest;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.Event;
import dev.weft.EventQueue;
import dev.weft.Fabric;
import dev.weft.Info;
import dev.weft.Operation;
import dev.weft.Peer;
import dev.weft.Status;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A fabric with one endpoint, and the completions that it has read, by context. */
final class End implements CompletionHandler, AutoCloseable {
    private static final long REST_NS = 1_000_000;

    record Result(Operation operation, Status status, int length, Long data, long value, String cause) {}

    record Pair(End a, End b) implements AutoCloseable {
        static Pair connect(Info info) {
            End a = new End(info);
            End b = new End(info);
            a.other = b;
            b.other = a;
            EventQueue requests = b.domain.openEventQueue();
            a.endpoint = a.domain.connect(a.options(), b.domain.listen(requests).address());
            b.endpoint = b.next(requests, ConnectionRequest.class).accept(b.options());
            a.next(Event.Connected.class);
            b.next(Event.Connected.class);
            return new Pair(a, b);
        }

        @Override
        public void close() {
            a.close();
            b.close();
        }
    }

    final Domain domain;
    final CompletionQueue completions;
    Endpoint endpoint;
    Peer latestSource;
    private final Fabric fabric;
    private final Map<Object, Result> results = new HashMap<>();
    private End other;
    private boolean closed;

    End(Info info) {
        fabric = info.openFabric();
        domain = fabric.openDomain();
        completions = domain.openCompletionQueue();
    }

    EndpointOptions options() {
        return EndpointOptions.of(completions);
    }

    Peer peer() {
        return endpoint.peer();
    }

    @Override
    public void onCompletion(Completion done) {
        latestSource = done.peer();
        Result result = new Result(
                done.operation(),
                done.status(),
                done.length(),
                done.hasData() ? done.data() : null,
                done.value(),
                done.ok() ? "" : done.cause().getMessage());
        assertThat(results.put(done.context(), result)).isNull();
    }

    Result await(Object context) {
        until(() -> results.containsKey(context), "the completion of " + context);
        return results.remove(context);
    }

    Result ok(Object context) {
        Result result = await(context);
        assertThat(result.status()).as(result.cause()).isEqualTo(Status.OK);
        return result;
    }

    <E extends Event> E next(Class<E> type) {
        return next(endpoint.events(), type);
    }

    <E extends Event> E next(EventQueue queue, Class<E> type) {
        Event[] event = {null};
        until(() -> (event[0] = queue.poll()) != null, type.getSimpleName());
        assertThat(event[0]).isInstanceOf(type);
        return type.cast(event[0]);
    }

    /** It rests between looks, since what it waits for may need the machine's only processor. */
    private void until(BooleanSupplier condition, String what) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - startNs).as("waiting for " + what).isLessThan(Guest.PATIENCE.toNanos());
            completions.poll(this);
            if (other != null && !other.closed) {
                other.completions.poll(other);
            }
            LockSupport.parkNanos(REST_NS);
        }
    }

    @Override
    public void close() {
        closed = true;
        fabric.close();
    }
}
