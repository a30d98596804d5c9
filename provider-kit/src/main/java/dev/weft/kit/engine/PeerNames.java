package dev.weft.kit.engine;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.FabricException;
import dev.weft.kit.setup.Connection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The hosts that a peer's certificate must be for: those by which the user has named it. They hold whichever end dials,
 * since an RDM connection carries both ends' traffic.
 */
final class PeerNames {
    private PeerNames() {}

    /**
     * The peer that the user means by this name. One that has shown another host's certificate is not it, and stays
     * nameless: what it has sent must not pass for the named host's.
     */
    static RemotePeer insert(EndpointCore core, Address resolved, Address written) {
        RemotePeer peer = core.peerAt(resolved);
        List<String> name = List.of(hostOf(peer, written));
        Optional<String> objection = peer.names.isEmpty()
                ? peer.certificates.stream()
                        .flatMap(certified -> certified.objectionTo(name).stream())
                        .findFirst()
                : Optional.empty();
        if (objection.isPresent()) {
            List.copyOf(peer.sessions).forEach(session -> session.fail(new FabricException(objection.get())));
            peer = new RemotePeer(core, resolved);
            core.peers.put(resolved, peer);
        }
        add(peer, written);
        return peer;
    }

    /** Notes the certificate of a new connection. */
    static void connected(RemotePeer peer, Connection connection) {
        peer.certificates = Stream.concat(peer.certificates.stream(), Stream.ofNullable(connection.certified()))
                .distinct()
                .toList();
    }

    /** Holds the peer to the host of this address, as the user wrote it, and ends any connection that falls short. */
    static void add(RemotePeer peer, Address written) {
        boolean repeatsAddress =
                !peer.names.isEmpty() && written.host().equals(peer.address().host());
        if (peer.core.services.protection.tls() == null || repeatsAddress) {
            return;
        }
        peer.names = Stream.concat(peer.names.stream(), Stream.of(hostOf(peer, written)))
                .distinct()
                .toList();
        List.copyOf(peer.sessions).forEach(PeerNames::enforce);
    }

    /** Fails the session if its certificate lacks a name that the peer was given after set-up had checked. */
    static void enforce(Session session) {
        Connection connection = session.connection();
        if (connection != null && connection.certified() != null) {
            connection
                    .certified()
                    .objectionTo(session.peer.names)
                    .ifPresent(why -> session.fail(new FabricException(why)));
        }
    }

    /** What a dial must find. A peer that was never inserted has only its address. */
    static List<String> toDial(RemotePeer peer) {
        return peer.names.isEmpty() ? List.of(hostOf(peer, peer.address())) : peer.names;
    }

    // An address such as shm://name names an endpoint, not a host. Only offers that stay on this host have TLS with
    // those.
    private static String hostOf(RemotePeer peer, Address address) {
        boolean hostless = peer.core.services.info.offer().device().addressFormat() == AddressFormat.NAME;
        return hostless ? "localhost" : address.host();
    }
}
