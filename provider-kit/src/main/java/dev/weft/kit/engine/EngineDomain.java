package dev.weft.kit.engine;

import dev.weft.Address;
import dev.weft.CompletionQueue;
import dev.weft.Counter;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.EndpointType;
import dev.weft.EventQueue;
import dev.weft.Fabric;
import dev.weft.FabricException;
import dev.weft.Info;
import dev.weft.MemoryRegion;
import dev.weft.PassiveEndpoint;
import dev.weft.RegionOptions;
import dev.weft.Settings;
import dev.weft.SharedReceiveQueue;
import dev.weft.kit.link.RawConnection;
import dev.weft.kit.link.RawFabric;
import dev.weft.kit.link.SharedFiles;
import dev.weft.kit.loop.EventLoop;
import dev.weft.kit.memory.Allocation;
import dev.weft.kit.memory.Rights;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A domain: the factory of all its objects. */
final class EngineDomain implements Domain {
    private final EngineFabric fabric;
    private final Services services;
    private final EventLoop loop;
    private boolean closed;

    EngineDomain(EngineFabric fabric, Services services) {
        this.fabric = fabric;
        this.services = services;
        loop = services.loop;
    }

    Fabric fabric() {
        return fabric;
    }

    @Override
    public Info info() {
        return services.info;
    }

    @Override
    public int maxConnectionDataBytes() {
        return services.maxConnectionDataBytes();
    }

    private <T> T whileOpen(Supplier<T> action) {
        return loop.call(() -> {
            checkOpen();
            return action.get();
        });
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the domain is closed");
        }
    }

    private <T extends Member> T adopt(T member) {
        services.members.add(member);
        return member;
    }

    @Override
    public CompletionQueue openCompletionQueue() {
        return whileOpen(() -> new Completions(services));
    }

    @Override
    public EventQueue openEventQueue() {
        return whileOpen(() -> new Events(services));
    }

    @Override
    public Counter openCounter() {
        return whileOpen(() -> adopt(new EngineCounter(services)));
    }

    @Override
    public SharedReceiveQueue openReceiveQueue(CompletionQueue completions) {
        return whileOpen(() -> {
            Completions queue = services.own(completions, Completions.class, "completion queue");
            return adopt(new SharedInbox(
                    services,
                    new Inbox(
                            services.operations,
                            queue,
                            Tally.NONE,
                            info().hints().settings())));
        });
    }

    @Override
    public Endpoint openEndpoint(EndpointOptions options) {
        if (info().offer().type() == EndpointType.MSG) {
            throw new IllegalStateException(
                    "a MSG endpoint is opened by Domain.connect, or by accepting a request from Domain.listen");
        }
        Address requested = toBind(options.source());
        return whileOpen(() -> {
            EndpointCore core = new EndpointCore(services, options, unlistedAddress());
            core.listen(requested);
            return new EngineEndpoint(this, core, options.ownsFabric(), null);
        });
    }

    @Override
    public PassiveEndpoint listen(EventQueue events, @Nullable Address address) {
        checkConnectionOriented();
        Address requested = toBind(address);
        return whileOpen(() -> {
            Events queue = services.own(events, Events.class, "event queue");
            return services.raw == null
                    ? adopt(new EngineListener(this, services, queue, requested))
                    : adopt(new RawListener(this, services, services.raw, queue, requested));
        });
    }

    @Override
    public Endpoint connect(EndpointOptions options, Address listener, ByteBuffer data) {
        checkConnectionOriented();
        ByteBuffer copy = services.copyConnectionData(data);
        Address remote = services.resolve(listener);
        return whileOpen(() -> {
            if (services.raw != null) {
                return openRaw(services.raw, options, unlistedAddress(), remote, null, copy);
            }
            Session session = openConnected(options, unlistedAddress(), remote);
            PeerNames.add(session.peer, listener);
            session.dial(copy);
            return session.peer.endpoint();
        });
    }

    /** Opens a MSG endpoint that accepts the request, or with none, dials. */
    Endpoint openRaw(
            RawFabric raw,
            EndpointOptions options,
            Address local,
            Address remote,
            RawConnection.@Nullable Request request,
            ByteBuffer data) {
        if (options.receiveQueue() != null) {
            throw new IllegalArgumentException(
                    "a " + services.scheme + " MSG endpoint cannot share a receive queue: use RDM endpoints");
        }
        int receives = raw.maxReceives(info().hints().settings().with(options.settings()));
        RemotePeer peer = openPeer(options.set(Settings.RECEIVE_LIMIT, receives), local, remote);
        RawSession session = new RawSession(peer, raw, request, data);
        peer.core.raw = session;
        session.open();
        return peer.endpoint();
    }

    /** Opens a MSG endpoint, and returns its one session, which has no link yet. */
    Session openConnected(EndpointOptions options, Address local, Address remote) {
        RemotePeer peer = openPeer(options, local, remote);
        return peer.core.addSession(peer);
    }

    private RemotePeer openPeer(EndpointOptions options, Address local, Address remote) {
        checkOpen();
        EndpointCore core = new EndpointCore(services, options, local);
        RemotePeer peer = core.peerAt(remote);
        EngineEndpoint endpoint = new EngineEndpoint(this, core, options.ownsFabric(), peer);
        return core.own(endpoint.peer());
    }

    private void checkConnectionOriented() {
        if (info().offer().type() != EndpointType.MSG) {
            throw new IllegalStateException("only MSG endpoints listen and connect, and this domain's are "
                    + info().offer().type() + ": use openEndpoint, or Hints.of(EndpointType.MSG)");
        }
    }

    private @Nullable Address toBind(@Nullable Address given) {
        Address address = given != null ? given : info().hints().source();
        return address == null ? null : services.checkScheme(address);
    }

    /** The name of an endpoint that does not listen. */
    private Address unlistedAddress() {
        Address source = info().offer().device().source();
        return source != null
                ? source
                : new Address(
                        services.scheme, "client-" + ProcessHandle.current().pid(), Address.NO_PORT);
    }

    @Override
    public MemoryRegion allocate(long sizeBytes, RegionOptions options) {
        loop.run(this::checkOpen);
        int rights = Rights.of(options.access());
        SharedFiles files = services.localRoute != null
                ? services.localRoute.transport().sharedFiles()
                : services.transport.sharedFiles();
        boolean mappable = rights != 0 && options.writeCounter() == null && services.protection.tls() == null;
        try {
            return open(Allocation.ofZeros(sizeBytes, rights, mappable ? files : null), options);
        } catch (IOException e) {
            throw new FabricException("cannot allocate a region of " + sizeBytes + " bytes: " + e, e);
        }
    }

    @Override
    public MemoryRegion register(ByteBuffer buffer, RegionOptions options) {
        services.buffers.checkKeepable(buffer);
        EngineRegion region = open(Allocation.ofBuffer(buffer, Rights.of(options.access())), options);
        loop.run(() -> region.adopt(buffer));
        return region;
    }

    @Override
    public MemoryRegion map(Path file, RegionOptions options) {
        try {
            return open(Allocation.ofFile(file, Rights.of(options.access())), options);
        } catch (IOException e) {
            throw new FabricException("cannot map " + file + ": " + e, e);
        }
    }

    private EngineRegion open(Allocation allocation, RegionOptions options) {
        try {
            return whileOpen(() -> {
                Counter given = options.writeCounter();
                EngineCounter counter = given == null ? null : services.own(given, EngineCounter.class, "counter");
                return adopt(new EngineRegion(
                        services,
                        options.key(),
                        new RegionTable.Entry(allocation, Rights.of(options.access()), counter)));
            });
        } catch (RuntimeException e) {
            if (allocation.shared() != null) {
                allocation.shared().revoke();
            }
            throw e;
        }
    }

    /** At the JVM's exit: other threads may still poll, so the queues stay open. */
    void closeMembers() {
        loop.run(() -> services.close(member -> true));
    }

    @Override
    public String toString() {
        return services.scheme + " domain " + services.info.offer().device().domain();
    }

    @Override
    public void close() {
        loop.lock();
        try {
            closed = true;
            services.close(member -> true);
        } finally {
            if (!loop.isClosed()) {
                services.transport.close();
                if (services.localRoute != null) {
                    services.localRoute.transport().close();
                }
                loop.close();
            }
            loop.unlock();
            fabric.forget(this);
            ExitHook.forget(this);
        }
    }
}
