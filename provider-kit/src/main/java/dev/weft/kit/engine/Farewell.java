package dev.weft.kit.engine;

import dev.weft.Settings;
import dev.weft.kit.link.Link;
import java.lang.System.Logger.Level;

/** What a session has promised to deliver, and how far its orderly close has come. */
final class Farewell {
    /** This much fits the peer's own socket buffer, where a reset cannot take it. */
    private static final int SAFE_UNCONFIRMED_BYTES = 32 * 1024;

    private final Session session;

    /** Whether anything has been sent that the peer must get, and whether some of that is still in the link. */
    private boolean promised;

    private boolean unflushed;
    private long plainBytesSent;
    private boolean begun;
    private boolean outputShut;

    Farewell(Session session) {
        this.session = session;
    }

    /** Notes a frame that the peer must get, and its bytes if the frame writer does not count them. */
    void promise(int uncountedBytes) {
        promised = true;
        unflushed = true;
        plainBytesSent += uncountedBytes;
    }

    void flushed() {
        unflushed = false;
    }

    boolean hasPromised() {
        return promised;
    }

    boolean isPromiseAtRisk() {
        return unflushed;
    }

    void begin() {
        begun = true;
    }

    boolean hasBegun() {
        return begun;
    }

    /** The goodbye has left. The session then waits for the peer to close, unless nothing can be lost. */
    void goodbyeLeft(Link link) {
        if (!outputShut) {
            outputShut = true;
            link.shutdownOutput();
            if (!promised || link.outlivesClose()) {
                session.peer.core.services.loop.defer(session::cancel);
            }
        }
    }

    /** The session ends now, whether or not the peer has answered the goodbye. */
    void stopWaiting(Link link) {
        if (!outputShut || !promised || link.outlivesClose()) {
            return;
        }
        session.drain(); // The answer may have come, behind other input.
        if (!session.hasEnded()) {
            unflushed |= plainBytesSent + session.outbound.bytesWritten() > SAFE_UNCONFIRMED_BYTES;
            RemotePeer peer = session.peer;
            peer.core.services.log.log(
                    Level.WARNING,
                    () -> peer + " did not confirm within " + Settings.LINGER + " that it has all that was sent");
        }
    }
}
