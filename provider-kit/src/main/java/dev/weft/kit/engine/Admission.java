package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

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
    private Admission() {}

    static void decide(EndpointCore core, Answering request, Introduction dialler) {
        RemotePeer peer = core.peerAt(dialler.address());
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
        } else {
            (own != null ? requireNonNull(existing) : core.addSession(peer)).open(request.accept(self));
        }
    }

    private static boolean isSuperseded(Connection connection, Introduction dialler) {
        return connection.peer().incarnation() != dialler.incarnation()
                || (connection.id() != 0 && connection.id() == dialler.replacedId());
    }
}
