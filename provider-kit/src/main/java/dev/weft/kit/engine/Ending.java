package dev.weft.kit.engine;

import dev.weft.Event;
import dev.weft.FabricException;
import dev.weft.Settings;
import dev.weft.Status;
import dev.weft.kit.setup.Refusal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Why a session ended.
 *
 * @param status what its operations complete with
 * @param cause their cause
 * @param event what the endpoint's user hears, if anything
 */
record Ending(
        Status status, FabricException cause, @Nullable Event event) {
    static Ending cancelled(RemotePeer peer) {
        return new Ending(
                Status.CANCELLED, new FabricException("the connection to " + peer + " was closed at this end"), null);
    }

    static Ending peerClosed(RemotePeer peer) {
        return new Ending(
                Status.PEER_CLOSED,
                new FabricException("peer " + peer + " closed its endpoint"),
                new Event.Disconnected(peer));
    }

    /** The link ended when this side had been away for so long that the peer was right to give it up. */
    static Ending expired(RemotePeer peer, Duration absence, Throwable reason) {
        FabricException cause = new FabricException(
                "the connection to " + peer + " ended while this process made no progress for " + absence.toMillis()
                        + " ms, which is longer than " + Settings.PEER_TIMEOUT,
                reason);
        return new Ending(Status.EXPIRED, cause, new Event.Expired(peer, cause));
    }

    static Ending failed(RemotePeer peer, Throwable reason) {
        FabricException cause = new FabricException("peer " + peer + " failed: " + Reasons.of(reason), reason);
        return new Ending(Status.PEER_FAILED, cause, new Event.PeerFailed(peer, cause));
    }

    static Ending unreachable(RemotePeer peer, String reason, @Nullable Throwable underlying) {
        FabricException cause = new FabricException("cannot reach " + peer + ": " + reason, underlying);
        return new Ending(Status.UNREACHABLE, cause, new Event.PeerFailed(peer, cause));
    }

    static Ending refused(RemotePeer peer, Refusal refusal) {
        FabricException cause = new FabricException(peer + " refused the connection: " + refusal.reason());
        return new Ending(
                Status.REJECTED,
                cause,
                refusal.kind() == Refusal.Kind.REJECTED
                        ? new Event.Rejected(peer.endpoint(), refusal.data())
                        : new Event.PeerFailed(peer, cause));
    }

    /** Whether one of the two ends closed it. */
    boolean isOrderly() {
        return status == Status.CANCELLED || status == Status.PEER_CLOSED;
    }

    /** The same end as a closing endpoint reports it: with no event, and with no peer at fault. */
    Ending whileClosing() {
        return new Ending(status == Status.PEER_FAILED ? Status.CANCELLED : status, cause, null);
    }
}
