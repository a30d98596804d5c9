package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.AddressVector;
import dev.weft.Atomics;
import dev.weft.Capability;
import dev.weft.CompletionQueue;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EventQueue;
import dev.weft.Multicast;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Rma;
import dev.weft.Statistics;
import dev.weft.Status;
import dev.weft.Tagged;
import dev.weft.kit.wire.Frame;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An endpoint as its user sees it. */
final class EngineEndpoint extends PlainReceives implements Endpoint {
    private final EngineDomain domain;
    private final EndpointCore core;
    private final boolean ownsFabric;
    private final Transmitter transmitter;
    private final @Nullable Tagged tagged;
    private final Rma rma;
    private final Atomics atomics;
    private final AddressVector addressVector = new Addresses();

    /** The other end of a MSG endpoint. */
    private final @Nullable RemotePeer connected;

    EngineEndpoint(EngineDomain domain, EndpointCore core, boolean ownsFabric, @Nullable RemotePeer connected) {
        super(core.services, core.inbox, core);
        this.domain = domain;
        this.core = core;
        this.ownsFabric = ownsFabric;
        this.connected = connected;
        core.anySource = core.sharedInbox == null ? connected : null;
        transmitter = new Transmitter(core);
        tagged = services.info.offer().capabilities().contains(Capability.TAGGED)
                ? new TaggedMessages(core, transmitter)
                : null;
        rma = new EngineRma(services, transmitter);
        atomics = new EngineAtomics(services, transmitter);
        core.attach(this);
    }

    @Override
    boolean owns(Op op) {
        return op.account == core.sends || op.account == core.inbox.account;
    }

    @Override
    public Domain domain() {
        return domain;
    }

    @Override
    public Address address() {
        return core.address;
    }

    @Override
    public CompletionQueue completions() {
        return core.sends.completions;
    }

    @Override
    public EventQueue events() {
        return core.events;
    }

    @Override
    public AddressVector peers() {
        if (connected != null) {
            throw new IllegalStateException("a MSG endpoint has no address vector: use peer()");
        }
        return addressVector;
    }

    @Override
    public Peer peer() {
        if (connected == null) {
            throw new IllegalStateException("only a MSG endpoint has one peer: use peers().insert(address)");
        }
        return connected;
    }

    @Override
    public Tagged tagged() {
        if (tagged == null) {
            services.checkCapability(Capability.TAGGED);
        }
        return requireNonNull(tagged);
    }

    @Override
    public Rma rma() {
        services.checkCapability(Capability.RMA);
        return rma;
    }

    @Override
    public Atomics atomics() {
        services.checkCapability(Capability.ATOMIC);
        return atomics;
    }

    @Override
    public Multicast multicast() {
        services.checkCapability(Capability.MULTICAST);
        return services.loop.call(() -> {
            core.checkOpen();
            return requireNonNull(core.datagrams);
        });
    }

    @Override
    public Statistics statistics() {
        return services.loop.call(() -> {
            core.checkOpen();
            return core.meter.read(connected == null ? addressVector.list() : List.of(connected));
        });
    }

    @Override
    public boolean send(
            Peer peer,
            ByteBuffer buffer,
            int offset,
            int length,
            long data,
            Options options,
            @Nullable Object context) {
        return transmitter.send(peer, buffer, offset, length, 0, 0, data, options, context);
    }

    @Override
    public boolean send(Peer peer, ByteBuffer[] buffers, long data, Options options, @Nullable Object context) {
        return transmitter.send(peer, buffers, 0, 0, data, options, context);
    }

    @Override
    public void flush() {
        services.loop.lock();
        try {
            core.checkOpen();
            services.loop.progressBriefly();
        } finally {
            services.loop.unlock();
        }
    }

    @Override
    public boolean flush(Peer peer, @Nullable Object context) {
        return transmitter.flush(peer, context);
    }

    @Override
    public void close() {
        try {
            services.loop.run(() -> services.close(List.of(core)));
        } finally {
            if (ownsFabric) {
                domain.fabric().close();
            }
        }
    }

    @Override
    public String toString() {
        return services.info.offer().type() + " endpoint " + core.address;
    }

    private static final class TaggedMessages extends TaggedReceives implements Tagged {
        private final Transmitter transmitter;

        TaggedMessages(EndpointCore core, Transmitter transmitter) {
            super(core.services, core.inbox, core);
            this.transmitter = transmitter;
        }

        @Override
        public boolean send(
                Peer peer,
                ByteBuffer buffer,
                int offset,
                int length,
                long tag,
                long data,
                Options options,
                @Nullable Object context) {
            return transmitter.send(peer, buffer, offset, length, Frame.TAGGED, tag, data, options, context);
        }

        @Override
        public boolean send(
                Peer peer, ByteBuffer[] buffers, long tag, long data, Options options, @Nullable Object context) {
            return transmitter.send(peer, buffers, Frame.TAGGED, tag, data, options, context);
        }
    }

    private final class Addresses implements AddressVector {
        private final Set<Peer> inserted = new LinkedHashSet<>();

        @Override
        public Peer insert(Address address) {
            Address resolved = services.resolve(address);
            return services.loop.call(() -> {
                core.checkOpen();
                RemotePeer peer = PeerNames.insert(core, resolved, address);
                inserted.add(peer);
                return peer;
            });
        }

        @Override
        public void remove(Peer peer) {
            services.loop.run(() -> {
                disconnect(peer);
                inserted.remove(peer);
                core.own(peer).names = List.of();
            });
        }

        @Override
        public void disconnect(Peer peer) {
            RemotePeer remote = core.own(peer);
            services.loop.run(() -> {
                core.checkOpen();
                if (core.datagrams != null) {
                    core.datagrams.flush();
                }
                for (Session session : List.copyOf(remote.sessions)) {
                    session.flush();
                    session.cancel();
                }
                services.operations.abort(op -> op.peer == remote, Status.CANCELLED, null);
            });
        }

        @Override
        public List<Peer> list() {
            return services.loop.call(() -> {
                core.checkOpen();
                return List.copyOf(inserted);
            });
        }

        @Override
        public void close() {
            EngineEndpoint.this.close();
        }
    }
}
