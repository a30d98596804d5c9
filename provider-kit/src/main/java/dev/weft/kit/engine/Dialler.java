package dev.weft.kit.engine;

import dev.weft.EndpointType;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.setup.Connection;
import dev.weft.kit.setup.Dialling;
import dev.weft.kit.setup.Introduction;
import dev.weft.kit.setup.Refusal;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Dials a session's peer until it answers. A dial that is refused is tried again, ever less often. */
final class Dialler implements Dialling.Owner {
    private static final String NO_ANSWER = "it does not answer";
    private static final long FIRST_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long LONGEST_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(250);

    /** The kernel tries ever less often to reach a host that does not answer, and would miss its return. */
    private static final long STALE_ATTEMPT_NS = TimeUnit.SECONDS.toNanos(4);

    private final Session session;
    private final EndpointCore core;
    private final ByteBuffer connectionData;
    private final Reactor.Timer pause;
    private long pauseNs = FIRST_PAUSE_NS;
    private @Nullable Dialling attempt;
    private String lastObstacle = NO_ANSWER;
    private boolean abandoned;

    Dialler(Session session, ByteBuffer connectionData) {
        this.session = session;
        this.connectionData = connectionData;
        core = session.peer.core;
        pause = core.services.loop.timer(this::dialAgain);
        // Not at once: a failure would end the session before the operation that needs it is in it.
        core.services.loop.defer(this::dial);
    }

    private void dial() {
        if (abandoned) {
            return;
        }
        RemotePeer peer = session.peer;
        try {
            Link link = core.services.transport.dial(peer.address(), core.boundAddress, core.surroundings.settings());
            Introduction self = core.introduction(
                    ThreadLocalRandom.current().nextLong() | 1, peer.lastConnectionId, connectionData);
            attempt = new Dialling(core.surroundings, link, self, peer.address(), PeerNames.toDial(peer), this);
            pause.start(STALE_ATTEMPT_NS);
            attempt.start();
        } catch (IOException | RuntimeException e) {
            onFailed(e);
        }
    }

    private void dialAgain() {
        if (attempt == null) {
            dial();
        } else if (!hasLink()) {
            attempt.abandon();
            retry(NO_ANSWER);
        }
    }

    private boolean hasLink() {
        return mayBeAccepted(true);
    }

    boolean mayBeAccepted(boolean byLibfabric) {
        return attempt != null && attempt.mayBeAccepted(byLibfabric);
    }

    String lastObstacle() {
        return hasLink() && pauseNs == FIRST_PAUSE_NS
                ? NO_ANSWER + ", though its host does: it may be stopped, or have manual progress and not poll"
                : lastObstacle;
    }

    @Override
    public void onConnected(Connection connection) {
        session.open(connection);
        PeerNames.enforce(session);
        core.connected(connection.peer().data());
    }

    @Override
    public void onRefused(Refusal refusal) {
        if (refusal.kind() == Refusal.Kind.NOT_NOW) {
            retry(refusal.reason());
        } else {
            session.end(Ending.refused(session.peer, refusal));
        }
    }

    @Override
    public void onFailed(Exception cause) {
        // A MSG listener's application may have seen the request, and must not see it twice.
        boolean asked = core.surroundings.type() == EndpointType.MSG && mayBeAccepted(false);
        if (cause instanceof IOException && !(cause instanceof ProtocolException) && !asked) {
            retry(Reasons.of(cause));
        } else {
            session.unreachable(Reasons.of(cause), cause);
        }
    }

    private void retry(String obstacle) {
        attempt = null;
        lastObstacle = obstacle;
        pause.cancel();
        pause.start(pauseNs);
        pauseNs = Math.min(2 * pauseNs, Math.min(LONGEST_PAUSE_NS, core.peerTimeout.toNanos() / 10));
    }

    void abandon() {
        abandoned = true;
        pause.cancel();
        if (attempt != null) {
            attempt.abandon();
        }
    }
}
