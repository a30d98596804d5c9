package dev.weft.kit.engine;

import dev.weft.Address;
import dev.weft.Endpoint;
import dev.weft.Peer;
import dev.weft.Statistics;
import dev.weft.kit.setup.Connection;
import dev.weft.kit.tls.CertifiedNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A peer. It outlives its sessions. */
final class RemotePeer implements Peer {
    final EndpointCore core;
    final Tally tally;
    final long number;
    final List<Session> sessions = new ArrayList<>(1);
    private final Address address;

    /** The first of the sessions, which new operations use. */
    @Nullable
    Session session;

    /** That session's, while it is open. */
    @Nullable
    ShortCut shortCut;

    /** See {@link PeerNames}. */
    List<String> names = List.of();

    /** The certificates that its connections have had. */
    List<CertifiedNames> certificates = List.of();

    /** What its ended sessions have left for the {@link Meter}. */
    Statistics.Traffic pastTraffic = Statistics.Traffic.NONE;

    Statistics.State pastState = Statistics.State.UNCONNECTED;

    long lastConnectionId;
    boolean hasDirectedReceives;
    private volatile @Nullable String route;

    RemotePeer(EndpointCore core, Address address) {
        this.core = core;
        this.address = address;
        tally = core.tally;
        number = core.services.nextPeerNumber();
    }

    void sessionsChanged() {
        session = sessions.isEmpty() ? null : sessions.getFirst();
        shortCut = session == null ? null : session.shortCut();
        Connection connection = session == null ? null : session.connection();
        route = connection == null ? null : connection.route();
        lastConnectionId = connection == null ? lastConnectionId : connection.id();
    }

    /** For a peer that has no sessions. */
    void setRoute(@Nullable String name) {
        route = name;
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public Endpoint endpoint() {
        return core.endpoint();
    }

    @Override
    public Optional<String> route() {
        return Optional.ofNullable(route);
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
