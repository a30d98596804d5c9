package dev.weft.kit.engine;

import dev.weft.Address;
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

    private final class Request extends OneAnswer {
        private final Answering request;

        Request(Answering request, Introduction dialler) {
            super(EngineListener.this, services, dialler.address(), dialler.data());
            this.request = request;
        }

        @Override
        Endpoint open(EndpointOptions options, ByteBuffer answer) {
            Session session = domain.openConnected(options, address(), source());
            EndpointCore core = session.peer.core;
            if (doorway.settle(request)) {
                session.open(request.accept(core.introduction(0, 0, answer)));
                core.connected(Introduction.NO_DATA.duplicate());
            } else {
                session.unreachable("its request was dropped before it was accepted", null);
            }
            return core.endpoint();
        }

        @Override
        void refuse(ByteBuffer answer) {
            if (doorway.settle(request)) {
                request.refuse(new Refusal(Refusal.Kind.REJECTED, "it rejected the request", answer));
                services.loop.releaseClosedChannels();
            }
        }
    }
}
