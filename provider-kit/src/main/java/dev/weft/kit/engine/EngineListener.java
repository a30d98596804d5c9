package dev.weft.kit.engine;

import dev.weft.Address;
import dev.weft.ConnectionRequest;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.PassiveEndpoint;
import dev.weft.kit.setup.Answering;
import dev.weft.kit.setup.Introduction;
import dev.weft.kit.setup.Refusal;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A passive endpoint. Each request waits in its doorway until the application answers, or the peer timeout ends. */
final class EngineListener implements PassiveEndpoint, Member {
    private final EngineDomain domain;
    private final Services services;
    private final Events events;
    private final Doorway doorway;

    EngineListener(EngineDomain domain, Services services, Events events, @Nullable Address address) {
        this.domain = domain;
        this.services = services;
        this.events = events;
        doorway = new Doorway(services, services.info.hints().settings(), address);
        doorway.decideWith((request, dialler) -> events.add(new Request(request, dialler)));
    }

    /** A read-only copy of a user's connection data. */
    static ByteBuffer copyOf(ByteBuffer data) {
        if (data.remaining() > Domain.MAX_CONNECTION_DATA_BYTES) {
            throw new IllegalArgumentException("connection data is at most " + Domain.MAX_CONNECTION_DATA_BYTES
                    + " bytes, not " + data.remaining());
        }
        return ByteBuffer.allocate(data.remaining())
                .put(data.duplicate())
                .flip()
                .asReadOnlyBuffer();
    }

    @Override
    public Address address() {
        return doorway.listener().address();
    }

    @Override
    public boolean dependsOn(Child parent) {
        return parent == events;
    }

    @Override
    public List<String> finishClose() {
        doorway.close(Refusal.of(Refusal.Kind.REJECTED, "it stopped listening"));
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

    private final class Request implements ConnectionRequest {
        private final Answering request;
        private final Introduction dialler;
        private boolean answered;

        Request(Answering request, Introduction dialler) {
            this.request = request;
            this.dialler = dialler;
        }

        @Override
        public PassiveEndpoint listener() {
            return EngineListener.this;
        }

        @Override
        public Address source() {
            return dialler.address();
        }

        @Override
        public ByteBuffer data() {
            return dialler.data().duplicate();
        }

        @Override
        public Endpoint accept(EndpointOptions options, ByteBuffer data) {
            ByteBuffer copy = copyOf(data);
            return services.loop.call(() -> {
                checkUnanswered();
                Session session = domain.openConnected(options, address(), dialler.address());
                EndpointCore core = session.peer.core;
                answered = true;
                if (doorway.settle(request)) {
                    session.open(request.accept(core.introduction(0, 0, copy)));
                    core.connected(Introduction.NO_DATA.duplicate());
                } else {
                    session.unreachable("its request was dropped before it was accepted", null);
                }
                return core.endpoint();
            });
        }

        @Override
        public void reject(ByteBuffer data) {
            Refusal refusal = new Refusal(Refusal.Kind.REJECTED, "it rejected the request", copyOf(data));
            services.loop.run(() -> {
                checkUnanswered();
                answered = true;
                if (doorway.settle(request)) {
                    request.refuse(refusal);
                    services.loop.releaseClosedChannels();
                }
            });
        }

        private void checkUnanswered() {
            if (answered) {
                throw new IllegalStateException("the request has been answered already");
            }
        }

        @Override
        public String toString() {
            return "ConnectionRequest[from " + source() + "]";
        }
    }
}
