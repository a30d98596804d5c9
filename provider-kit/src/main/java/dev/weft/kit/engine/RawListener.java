package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.EventQueue;
import dev.weft.PassiveEndpoint;
import dev.weft.Settings;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.RawConnection;
import dev.weft.kit.link.RawFabric;
import dev.weft.kit.loop.Watchdog;
import dev.weft.kit.setup.Introduction;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A passive endpoint on a {@link RawFabric}. It rejects requests that wait too long, and the oldest of too many. */
final class RawListener implements PassiveEndpoint, Member {
    private final EngineDomain domain;
    private final Services services;
    private final RawFabric fabric;
    private final Events events;
    private final Listener listener;
    private final Set<Request> waiting = new LinkedHashSet<>();

    RawListener(EngineDomain domain, Services services, RawFabric fabric, Events events, @Nullable Address address) {
        this.domain = domain;
        this.services = services;
        this.fabric = fabric;
        this.events = events;
        listener = requireNonNull(services.bind(address, () -> fabric.listenRaw(address, this::admit)));
    }

    private void admit(RawConnection.Request connection) {
        if (waiting.size() == EventQueue.MAX_UNREAD_EVENTS) {
            waiting.iterator().next().drop();
        }
        Request request = new Request(connection);
        waiting.add(request);
        events.add(request);
    }

    @Override
    public Address address() {
        return listener.address();
    }

    @Override
    public boolean dependsOn(Child parent) {
        return parent == events;
    }

    @Override
    public List<String> finishClose() {
        List.copyOf(waiting).forEach(Request::drop);
        listener.close();
        return List.of();
    }

    @Override
    public void close() {
        services.loop.run(() -> services.close(List.of(this)));
    }

    @Override
    public String toString() {
        return "passive endpoint " + address();
    }

    private final class Request extends OneAnswer {
        private final RawConnection.Request connection;
        private final Watchdog deadline;

        Request(RawConnection.Request connection) {
            super(RawListener.this, services, connection.source(), connection.data());
            this.connection = connection;
            deadline = new Watchdog(
                    services.loop, services.info.hints().settings().get(Settings.PEER_TIMEOUT), () -> {}, this::drop);
        }

        private void settle() {
            waiting.remove(this);
            deadline.stop();
        }

        void drop() {
            refuse(Introduction.NO_DATA.duplicate());
        }

        @Override
        Endpoint open(EndpointOptions options, ByteBuffer answer) {
            Endpoint endpoint = domain.openRaw(fabric, options, address(), source(), connection, answer);
            settle();
            return endpoint;
        }

        @Override
        void refuse(ByteBuffer answer) {
            settle();
            connection.reject(answer);
        }
    }
}
