package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Operation;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.Settings;
import dev.weft.Status;
import dev.weft.kit.link.DatagramPort;
import dev.weft.kit.setup.Introduction;
import dev.weft.kit.setup.Refusal;
import dev.weft.kit.setup.Surroundings;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An endpoint's state, and the life of its sessions. {@link EngineEndpoint} is its face. */
final class EndpointCore implements Member, Receives.Owner {
    private static final SecureRandom RANDOM = new SecureRandom();

    final Services services;
    final Surroundings surroundings;
    final Duration peerTimeout;
    final Tally tally;
    final Meter meter = new Meter(this);
    final Account sends;
    final Inbox inbox;
    final Events events;
    final boolean allowsRemoteAccess;
    final @Nullable SharedInbox sharedInbox;
    final Set<Session> sessions = new LinkedHashSet<>();
    final PeerTable peers = new PeerTable();
    private final Duration linger;
    private final long incarnation = RANDOM.nextLong();
    private final List<String> losses = new ArrayList<>();
    private final boolean ownsEvents;

    Address address;

    @Nullable
    Address boundAddress;

    /** What a receive from any peer means: on a MSG endpoint with its own queue, one that ends with the connection. */
    @Nullable
    RemotePeer anySource;

    /** Carries all traffic, in place of sessions, if the messages are plain datagrams. */
    @Nullable
    Datagrams datagrams;

    /** Carries all traffic, in place of a session, if the operations are the fabric's own. */
    @Nullable
    RawSession raw;

    private @Nullable Endpoint endpoint;
    private @Nullable Doorway doorway;

    /** Why a MSG endpoint's one connection ended. */
    private @Nullable Ending disconnection;

    private boolean closing;
    private long closingSinceNs;

    EndpointCore(Services services, EndpointOptions options, Address address) {
        this.services = services;
        this.address = address;
        Settings settings = services.info.hints().settings().with(options.settings());
        surroundings = services.surroundings(settings);
        peerTimeout = settings.get(Settings.PEER_TIMEOUT);
        linger = settings.get(Settings.LINGER);
        Map<Operation, EngineCounter> counters = new HashMap<>();
        options.counters()
                .forEach((operation, counter) ->
                        counters.put(operation, services.own(counter, EngineCounter.class, "counter")));
        tally = new Tally(counters);
        Completions completions = services.own(options.completions(), Completions.class, "completion queue");
        sends = new Account(completions, tally, settings.get(Settings.SEND_LIMIT));
        sharedInbox = options.receiveQueue() == null
                ? null
                : services.own(options.receiveQueue(), SharedInbox.class, "receive queue");
        inbox = sharedInbox == null ? new Inbox(services.operations, completions, tally, settings) : sharedInbox.inbox;
        ownsEvents = options.events() == null;
        events = options.events() == null
                ? new Events(services)
                : services.own(options.events(), Events.class, "event queue");
        allowsRemoteAccess =
                !Collections.disjoint(services.info.offer().capabilities(), Set.of(Capability.RMA, Capability.ATOMIC));
    }

    /** Completes the construction, once nothing more can fail. */
    void attach(Endpoint face) {
        endpoint = face;
        services.members.add(this);
    }

    Endpoint endpoint() {
        return requireNonNull(endpoint);
    }

    void listen(@Nullable Address requested) {
        DatagramPort port = surroundings.type() == EndpointType.DGRAM
                ? services.bind(
                        requested, () -> services.transport.openDatagramPort(requested, surroundings.settings()))
                : null;
        if (port != null) {
            datagrams = new Datagrams(this, port);
            address = port.address();
            return;
        }
        Doorway door = new Doorway(services, surroundings.settings(), requested);
        door.decideWith((request, dialler) -> {
            Admission.decide(this, request, dialler);
            door.settle(request);
        });
        doorway = door;
        address = door.listener().address();
        boundAddress = door.listener().boundAddress();
    }

    Introduction introduction(long connectionId, long replacedId, ByteBuffer data) {
        boolean automatic = services.info.hints().progress() == Progress.AUTO;
        return new Introduction(surroundings.type(), address, incarnation, automatic, connectionId, replacedId, data);
    }

    boolean isConnectionOriented() {
        return surroundings.type() == EndpointType.MSG;
    }

    RemotePeer peerAt(Address resolved) {
        return peers.at(resolved, this);
    }

    RemotePeer own(Peer peer) {
        if (peer instanceof RemotePeer remote && remote.core == this) {
            return remote;
        }
        throw new IllegalArgumentException("peer " + requireNonNull(peer, "peer")
                + " belongs to another endpoint: insert its address into this one");
    }

    @Override
    public @Nullable RemotePeer resolve(@Nullable Peer source) {
        return source == null ? anySource : own(source);
    }

    @Override
    public void checkOpen() {
        if (closing) {
            throw new IllegalStateException("the endpoint is closed");
        }
    }

    boolean isClosing() {
        return closing;
    }

    Session addSession(RemotePeer peer) {
        Session session = new Session(peer);
        sessions.add(session);
        services.sessions.add(session);
        peer.sessions.add(session);
        peer.sessionsChanged();
        return session;
    }

    /** The session for new operations, dialled now if need be; null if a MSG endpoint's connection has ended. */
    @Nullable
    Session sessionFor(RemotePeer peer) {
        if (peer.session == null && disconnection == null) {
            addSession(peer).dial(Introduction.NO_DATA);
        }
        return peer.session;
    }

    /** Starts an accepted operation. */
    void dispatch(Op op) {
        if (datagrams != null) {
            datagrams.send(op);
            return;
        }
        if (raw != null) {
            raw.submit(op);
            return;
        }
        RemotePeer peer = requireNonNull(op.peer);
        Session session = sessionFor(peer);
        if (session != null) {
            session.submit(op);
        } else {
            Ending why = requireNonNull(disconnection);
            services.operations.finish(op, why.status(), op.ownCause(why.cause()));
        }
    }

    /** Makes sure that a receive from one peer ends even if that peer never turns up. */
    void expect(Op receive) {
        RemotePeer source = requireNonNull(receive.peer);
        source.hasDirectedReceives = true;
        if (closing) {
            inbox.abort(receive, Status.CANCELLED, null);
        } else if (raw != null) {
            raw.expect(receive);
        } else if (datagrams == null && sessionFor(source) == null) {
            Ending why = requireNonNull(disconnection);
            inbox.abort(receive, why.status(), why.cause());
        }
    }

    void connected(ByteBuffer data) {
        if (isConnectionOriented()) {
            events.add(new Event.Connected(endpoint(), data));
        }
    }

    /** A spare session that sent nothing ends unremarked. */
    void ended(Session session, Ending why, boolean wasUsed, boolean lostPromise) {
        RemotePeer peer = session.peer;
        sessions.remove(session);
        services.sessions.remove(session);
        peer.sessions.remove(session);
        peer.sessionsChanged();
        boolean last = peer.sessions.isEmpty();
        if (last && peer.hasDirectedReceives) {
            peer.hasDirectedReceives = false;
            services.operations.abort(op -> op.holder() == inbox && op.peer == peer, why.status(), why.cause());
        }
        Event event = why.event();
        if (event != null && !closing && (last || (wasUsed && why.status() != Status.PEER_CLOSED))) {
            events.add(event);
        }
        if (lostPromise) {
            losses.add(peer + " ("
                    + (why.status() == Status.CANCELLED
                            ? "it was not confirmed within " + Settings.LINGER
                            : why.cause().getMessage())
                    + ")");
        }
        disconnection = isConnectionOriented() ? why : null;
        services.loop.goalsChanged();
    }

    @Override
    public boolean dependsOn(Child parent) {
        return parent == sends.completions || parent == sharedInbox || parent == inbox.account.completions;
    }

    @Override
    public void beginClose() {
        if (closing) {
            return;
        }
        services.loop.runDeferred();
        closing = true;
        closingSinceNs = System.nanoTime();
        if (sends.isUsed()) {
            services.operations.abort(
                    op -> op.account == sends && op.holder() instanceof EngineCounter, Status.CANCELLED, null);
        }
        List.copyOf(sessions).forEach(Session::beginClose);
    }

    @Override
    public void linger() {
        services.loop.awaitUninterruptibly(
                _ -> sessions.isEmpty()
                        && (datagrams == null || datagrams.isIdle())
                        && (raw == null || !raw.owesInjects()),
                linger.minusNanos(System.nanoTime() - closingSinceNs));
    }

    @Override
    public List<String> finishClose() {
        List.copyOf(sessions).forEach(Session::cancel);
        if (doorway != null) {
            doorway.close(Refusal.of(Refusal.Kind.NOT_NOW, "it is closing"));
            doorway = null;
        }
        if (raw != null) {
            if (raw.owesInjects()) {
                losses.add(raw.peer + " (it was not sent within " + Settings.LINGER + ")");
            }
            raw.cancel();
        }
        if (datagrams != null) {
            datagrams.close();
            datagrams = null;
        }
        if (sharedInbox == null) {
            inbox.close();
        }
        services.operations.scrub();
        if (ownsEvents) {
            events.shut();
        }
        List<String> lost = List.copyOf(losses);
        losses.clear();
        return lost;
    }
}
