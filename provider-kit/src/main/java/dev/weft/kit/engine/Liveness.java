package dev.weft.kit.engine;

import dev.weft.Progress;
import dev.weft.Settings;
import dev.weft.kit.loop.Watchdog;
import dev.weft.kit.setup.Connection;
import java.io.IOException;
import java.time.Duration;

/**
 * Decides when a session's peer is dead, and whether a lost link is the peer's fault. Only a peer with automatic progress
 * is asked for heartbeats: any other may be busy, and is judged by its link, unless that cannot see a death.
 */
final class Liveness {
    /** How long after an absence the link's end is put down to it. What arrived meanwhile is read first. */
    private static final int EXCUSED_TICKS = 5;

    private final Session session;
    private final EndpointCore core;
    private final Watchdog watchdog;
    private boolean suspected;
    private long tickedNs = System.nanoTime();
    private long absenceNs;
    private int excusedTicks;

    Liveness(Session session) {
        this.session = session;
        core = session.peer.core;
        watchdog = new Watchdog(core.services.loop, core.peerTimeout, this::tick, this::timeOut);
    }

    void connected() {
        watchdog.feed();
        tickedNs = System.nanoTime();
    }

    void stop() {
        watchdog.stop();
    }

    private void tick() {
        Connection connection = session.connection();
        if (connection == null) {
            return;
        }
        excusedTicks = Math.max(excusedTicks - 1, 0);
        noteAbsence();
        session.tidy();
        boolean owesAnswer =
                (connection.peer().answersHeartbeats() || !connection.link().seesPeerDeath()) && !session.isStalled();
        if (session.takeHeard()
                || (suspected && !owesAnswer && !connection.link().isUnanswered())) {
            suspected = false;
            watchdog.feed();
        } else if (!suspected) {
            suspected = true;
            watchdog.feed();
            if (owesAnswer) {
                session.askForHeartbeat();
            }
        }
    }

    private void noteAbsence() {
        long nowNs = System.nanoTime();
        if (nowNs - tickedNs >= core.peerTimeout.toNanos()) {
            absenceNs = nowNs - tickedNs;
            excusedTicks = EXCUSED_TICKS;
        }
        tickedNs = nowNs;
    }

    private void timeOut() {
        String time = core.peerTimeout.toMillis() + " ms (" + Settings.PEER_TIMEOUT + ")";
        Dialler dialler = session.dialler();
        if (dialler == null) {
            session.fail(new IOException("it has been silent for " + time));
        } else {
            session.unreachable("no connection within " + time + ": " + dialler.lastObstacle(), null);
        }
    }

    /** What it means that the other side has ended the link without a goodbye. */
    Ending linkLost(Connection connection, IOException reason) {
        noteAbsence();
        boolean owedAnswers = connection.link().expiresUnpolled()
                || (core.services.info.hints().progress() == Progress.AUTO
                        && connection.codec().traits().goodbye());
        return owedAnswers && excusedTicks > 0
                ? Ending.expired(session.peer, Duration.ofNanos(absenceNs), reason)
                : Ending.failed(session.peer, reason);
    }
}
