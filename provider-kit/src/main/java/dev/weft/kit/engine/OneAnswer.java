package dev.weft.kit.engine;

import dev.weft.Address;
import dev.weft.ConnectionRequest;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.PassiveEndpoint;
import java.nio.ByteBuffer;

/** A connection request, which takes one answer. Subclasses get it under the lock, with a copy of its data. */
abstract class OneAnswer implements ConnectionRequest {
    private final PassiveEndpoint listener;
    private final Services services;
    private final Address source;
    private final ByteBuffer data;
    private boolean answered;

    OneAnswer(PassiveEndpoint listener, Services services, Address source, ByteBuffer data) {
        this.listener = listener;
        this.services = services;
        this.source = source;
        this.data = data;
    }

    /** If it throws, the request is still unanswered. */
    abstract Endpoint open(EndpointOptions options, ByteBuffer answer);

    abstract void refuse(ByteBuffer answer);

    @Override
    public final PassiveEndpoint listener() {
        return listener;
    }

    @Override
    public final Address source() {
        return source;
    }

    @Override
    public final ByteBuffer data() {
        return data.duplicate();
    }

    @Override
    public final Endpoint accept(EndpointOptions options, ByteBuffer answer) {
        ByteBuffer copy = services.copyConnectionData(answer);
        return services.loop.call(() -> {
            checkUnanswered();
            Endpoint endpoint = open(options, copy);
            answered = true;
            return endpoint;
        });
    }

    @Override
    public final void reject(ByteBuffer answer) {
        ByteBuffer copy = services.copyConnectionData(answer);
        services.loop.run(() -> {
            checkUnanswered();
            answered = true;
            refuse(copy);
        });
    }

    private void checkUnanswered() {
        if (answered) {
            throw new IllegalStateException("the request has been answered already");
        }
    }

    @Override
    public final String toString() {
        return "ConnectionRequest[from " + source + "]";
    }
}
