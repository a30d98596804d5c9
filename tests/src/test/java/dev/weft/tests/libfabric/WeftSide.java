package dev.weft.tests.libfabric;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.Completion;
import dev.weft.CompletionQueue;
import dev.weft.Domain;
import dev.weft.EndpointOptions;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.EventQueue;
import dev.weft.Fabric;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Operation;
import dev.weft.Peer;
import dev.weft.Status;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;

/** A domain on loopback with its queues, whose completions a test takes by context. */
final class WeftSide implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(30);
    static final Address ANY_PORT = Address.parse("sockets://127.0.0.1:0");

    /** A completion that may be kept. Its data is null if the peer sent none. */
    record Done(Status status, int length, int messageLength, long tag, Long data, Peer peer, String cause) {}

    final Domain domain;
    final EventQueue events;
    final EndpointOptions options;
    private final Fabric fabric;
    private final CompletionQueue completions;
    private final Map<Object, Done> finished = new HashMap<>();

    WeftSide(Hints hints) {
        fabric = Fabrics.discover(hints).best().openFabric();
        domain = fabric.openDomain();
        events = domain.openEventQueue();
        completions = domain.openCompletionQueue();
        options = EndpointOptions.of(completions).events(events);
    }

    static Hints hints(EndpointType type) {
        return Hints.of(type).bind(ANY_PORT);
    }

    private void keep(Completion c) {
        Object context = c.operation() == Operation.REMOTE_WRITE ? Operation.REMOTE_WRITE : c.context();
        Done done = new Done(
                c.status(),
                c.length(),
                c.messageLength(),
                c.tag(),
                c.hasData() ? c.data() : null,
                c.peer(),
                String.valueOf(c.cause()));
        assertThat(finished.put(context, done))
                .as("an earlier completion of %s", context)
                .isNull();
    }

    /** Makes progress until the condition holds. */
    void until(Object what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.call()) {
            assertThat(System.nanoTime() - deadline)
                    .withFailMessage("gave up waiting for %s", what)
                    .isNegative();
            completions.await(this::keep, Duration.ofMillis(5));
        }
    }

    /** A remote write's completion goes by {@link Operation#REMOTE_WRITE}. */
    Done await(Object context) throws Exception {
        until(context, () -> finished.containsKey(context));
        return finished.remove(context);
    }

    Done awaitOk(Object context) throws Exception {
        Done done = await(context);
        assertThat(done.status()).as("%s: %s", context, done.cause()).isEqualTo(Status.OK);
        return done;
    }

    /** Whether the operation has ended after a short while, in which one that needs nothing of the peer would. */
    boolean endsSoon(Object context) throws InterruptedException {
        completions.await(this::keep, Duration.ofMillis(100));
        return finished.containsKey(context);
    }

    <T extends Event> T event(Class<T> kind) throws InterruptedException {
        Event event = events.await(PATIENCE);
        assertThat(event).isInstanceOf(kind);
        return kind.cast(event);
    }

    @Override
    public void close() {
        fabric.close();
    }
}
