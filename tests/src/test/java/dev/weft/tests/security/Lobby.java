package dev.weft.tests.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.Event;
import dev.weft.EventQueue;
import dev.weft.Fabric;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.PassiveEndpoint;

/** A domain of MSG endpoints, with a listener, and one queue for all their events. */
final class Lobby implements AutoCloseable {
    final EventQueue events;
    private final Fabric fabric;
    private final Domain domain;
    private final PassiveEndpoint listener;

    Lobby(Hints hints) {
        fabric = Fabrics.discover(hints).best().openFabric();
        domain = fabric.openDomain();
        events = domain.openEventQueue();
        listener = domain.listen(events);
    }

    Address address() {
        return listener.address();
    }

    EndpointOptions options() {
        return EndpointOptions.of(domain.openCompletionQueue()).events(events);
    }

    Endpoint connect(Address to, String data) {
        return domain.connect(options(), to, UTF_8.encode(data));
    }

    <E extends Event> E next(Class<E> type) throws InterruptedException {
        Event event = events.await(Party.PATIENCE);
        assertThat(event).isInstanceOf(type);
        return type.cast(event);
    }

    @Override
    public void close() {
        fabric.close();
    }
}
