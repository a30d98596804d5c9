package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.kit.setup.Answering;
import dev.weft.kit.setup.Connection;
import dev.weft.kit.setup.Introduction;
import dev.weft.kit.setup.Refusal;
import java.util.List;
import java.util.Optional;

/**
 * Decides on the requests that reach an RDM or DGRAM endpoint. Two endpoints keep one connection between them, also when
 * both dial at once. A second one, as from an endpoint to itself, only carries what the other side starts.
 */
final class Admission {
    private record Twin(Address address, long incarnation) {}

    private Admission() {}

    static void decide(EndpointCore core, Answering request, Introduction dialler) {
        RemotePeer peer = identify(core, request, dialler);
        Optional<String> objection = request.objectionTo(peer.names);
        if (objection.isPresent()) {
            throw request.turnAway(objection.get());
        }
        Introduction self = core.introduction(0, 0, Introduction.NO_DATA);
        boolean fromSelf = dialler.incarnation() == self.incarnation();
        for (Session old : List.copyOf(peer.sessions)) {
            Connection connection = old.connection();
            if (connection != null && !fromSelf && isSuperseded(connection, dialler)) {
                old.giveWay(connection.peer().incarnation() != dialler.incarnation());
            }
        }
        Session existing = peer.session;
        Dialler own = existing == null || fromSelf ? null : existing.dialler();
        if (core.isClosing() && own == null && !fromSelf) {
            request.refuse(Refusal.of(Refusal.Kind.NOT_NOW, "it is closing"));
        } else if (own != null && own.mayBeAccepted(request.isFromLibfabric()) && request.losesTo(self)) {
            request.refuse(Refusal.of(Refusal.Kind.NOT_NOW, "it is dialling too"));
        } else if (own == null && existing != null && request.isFromLibfabric()) {
            request.refuse(Refusal.of(Refusal.Kind.NOT_NOW, "it is connected already"));
        } else if (own != null) {
            own.abandon(); // Before the answer, so that the peer cannot take this attempt for a second connection.
            requireNonNull(existing).open(request.accept(self));
        } else {
            core.addSession(peer).open(request.accept(self));
        }
    }

    /**
     * Endpoints behind one NAT address may listen on the same port, so there a newcomer at the address of a live
     * connection is not a restart. It is known by the port that it first came from.
     */
    private static RemotePeer identify(EndpointCore core, Answering request, Introduction dialler) {
        RemotePeer atAddress = core.peerAt(dialler.address());
        Address source = request.translatedSource().orElse(null);
        if (source == null) {
            return atAddress;
        }
        Twin name = new Twin(dialler.address(), dialler.incarnation());
        RemotePeer twin = core.peers.find(name);
        if (twin == null && isHeldByAnother(atAddress, dialler)) {
            twin = core.peerAt(source);
            core.peers.put(name, twin);
        }
        return twin == null ? atAddress : twin;
    }

    private static boolean isHeldByAnother(RemotePeer peer, Introduction dialler) {
        for (Session old : List.copyOf(peer.sessions)) {
            Connection connection = old.connection();
            if (connection != null && connection.peer().incarnation() != dialler.incarnation()) {
                old.drain();
                if (!old.hasEnded()) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isSuperseded(Connection connection, Introduction dialler) {
        return connection.peer().incarnation() != dialler.incarnation()
                || (connection.id() != 0 && connection.id() == dialler.replacedId());
    }
}
