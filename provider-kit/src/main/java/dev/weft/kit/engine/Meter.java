package dev.weft.kit.engine;

import dev.weft.Operation;
import dev.weft.Peer;
import dev.weft.Statistics;
import dev.weft.Statistics.State;
import dev.weft.Statistics.Traffic;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gathers an endpoint's {@link Statistics}. Most numbers are read, when asked for, from where they are kept anyway:
 * a send on the short cut counts nothing, and shows only in the credit that it has spent.
 */
final class Meter {
    private final EndpointCore core;
    private Traffic ofEndedSessions = Traffic.NONE;
    private long reads;
    private long writes;
    private long atomics;

    Meter(EndpointCore core) {
        this.core = core;
    }

    void accepted(Operation operation) {
        switch (operation) {
            case READ -> reads++;
            case WRITE -> writes++;
            case ATOMIC -> atomics++;
            default -> {}
        }
    }

    /** Keeps what a session has counted. Call it before the link is closed. */
    void ended(Session session, Ending why) {
        Traffic traffic = session.traffic();
        RemotePeer peer = session.peer;
        ofEndedSessions = ofEndedSessions.plus(traffic);
        peer.pastTraffic = peer.pastTraffic.plus(traffic);
        peer.pastState = why.isOrderly() ? State.CLOSED : State.FAILED;
        FlightEvents.ended(peer, why, traffic);
    }

    Statistics read(Collection<? extends Peer> inserted) {
        Datagrams datagrams = core.datagrams;
        Account receives = core.inbox.account;
        List<Statistics.OfPeer> rawPeer = core.raw == null ? List.of() : List.of(core.raw.describe());
        return new Statistics(
                rawPeer.isEmpty()
                        ? sum(datagrams == null ? ofEndedSessions : datagrams.traffic(), core.sessions)
                        : rawPeer.getFirst().traffic(),
                reads,
                writes,
                atomics,
                core.sends.failures + receives.failures,
                core.sends.refusals + receives.refusals,
                datagrams == null ? 0 : datagrams.drops(),
                core.inbox.heldMessages,
                core.inbox.heldBytes,
                !rawPeer.isEmpty()
                        ? rawPeer
                        : Stream.concat(
                                        inserted.stream().map(core::own),
                                        core.sessions.stream().map(session -> session.peer))
                                .distinct()
                                .map(Meter::describe)
                                .toList());
    }

    private static Statistics.OfPeer describe(RemotePeer peer) {
        Session session = peer.session;
        State state =
                session == null ? peer.pastState : session.connection() == null ? State.CONNECTING : State.CONNECTED;
        return new Statistics.OfPeer(peer.address(), state, peer.route(), sum(peer.pastTraffic, peer.sessions));
    }

    private static Traffic sum(Traffic past, Collection<Session> sessions) {
        return sessions.stream().map(Session::traffic).reduce(past, Traffic::plus);
    }
}
