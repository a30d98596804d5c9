package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Event;
import dev.weft.FabricException;
import dev.weft.Settings;
import dev.weft.Status;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.SharedFiles;
import dev.weft.kit.loop.EventLoop;
import dev.weft.kit.loop.Source;
import dev.weft.kit.loop.Watchdog;
import dev.weft.kit.setup.Connection;
import dev.weft.kit.setup.Refusal;
import dev.weft.kit.wire.Frame;
import java.io.EOFException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a peer, from the first operation that needs it to its end. Operations queue in it while it is
 * being dialled, and all that are left fail when it ends. A peer that returns gets a new session.
 */
final class Session extends Source {
    private static final int MAX_DRAIN_POLLS = 4096;

    final RemotePeer peer;
    final Outbound outbound;
    private final EndpointCore core;
    private final EventLoop loop;
    private final Watchdog watchdog;
    private @Nullable Dialler dialler;
    private @Nullable Open open;

    private boolean outputDue;
    private long flushedInPass = -1;
    private boolean creditRefused;

    /** Whether anything has been sent that the peer must get, and whether some of that is still in the link. */
    private boolean promised;

    private boolean promiseUnflushed;
    private boolean heard;
    private boolean pinged;
    private boolean closing;
    private boolean outputShut;
    private @Nullable Ending ending;

    /** The parts that exist once the link is up. */
    private record Open(
            Connection connection,
            Link link,
            boolean gathers,
            Loan loan,
            Inbound inbound,
            @Nullable DirectAccess direct) {}

    /** Why a session ended. */
    record Ending(Status status, FabricException cause) {}

    Session(RemotePeer peer) {
        this.peer = peer;
        core = peer.core;
        loop = core.services.loop;
        outbound = new Outbound(this, core.services.operations);
        watchdog = new Watchdog(loop, core.peerTimeout, this::tick, this::timeOut);
    }

    void dial(ByteBuffer connectionData) {
        dialler = new Dialler(this, connectionData);
    }

    @Nullable
    Dialler dialler() {
        return dialler;
    }

    @Nullable
    Connection connection() {
        return open == null ? null : open.connection();
    }

    void open(Connection connection) {
        stopDialling();
        Link link = connection.link();
        SharedFiles files = link.sharedFiles();
        DirectAccess direct = files == null ? null : new DirectAccess(files, core.services.operations);
        Loan loan = new Loan(core.inbox.budget, this::wantOutput);
        open = new Open(
                connection,
                link,
                !link.pollsMemory(),
                loan,
                new Inbound(this, link, connection.codec(), loan, direct),
                direct);
        outbound.open(link, connection.codec());
        link.onReady(this::signal);
        loop.add(this, link.pollsMemory());
        watchdog.feed();
        loan.topUpIfLow();
        wantOutput();
        creditChanged();
        peer.sessionsChanged();
        core.services.log.log(
                Level.DEBUG, () -> core.address + " is connected to " + peer + " by " + connection.route());
    }

    private void stopDialling() {
        if (dialler != null) {
            dialler.abandon();
            dialler = null;
        }
    }

    void signal() {
        if (open != null) {
            loop.signal(this);
        }
    }

    /** Has the next pass write what is due. */
    void wantOutput() {
        outputDue = true;
        signal();
    }

    void notePromise() {
        promised = true;
        promiseUnflushed = true;
    }

    /** Whether the peer has lent a header. If not, the queue hears when it has. */
    boolean hasCredit() {
        creditRefused |= !outbound.requests.credit.hasHeader();
        return outbound.requests.credit.hasHeader();
    }

    void credited(Frame grant) {
        outbound.requests.credit.receive(grant);
        outbound.requests.admitWithCredit();
        outputDue |= !outbound.requests.isEmpty();
        creditChanged();
    }

    void creditChanged() {
        if (creditRefused && (outbound.requests.credit.hasHeader() || ending != null)) {
            creditRefused = false;
            core.sends.roomAppeared();
        }
    }

    /** Sends a message at once and without a record, if it can. */
    boolean sendNow(int flags, long tag, long data, ByteBuffer buffer, int offset, int length) {
        try {
            if (!outbound.sendNow(flags, tag, data, buffer, offset, length)) {
                return false;
            }
        } catch (ProtocolException e) {
            throw new AssertionError("every wire carries a plain message", e);
        }
        notePromise();
        flushOrGather(requireNonNull(open));
        return true;
    }

    /** Does a one-sided operation at once and without frames, if it can. */
    boolean runNow(Op op) {
        DirectAccess direct = open == null ? null : open.direct();
        if (direct == null
                || (op.flags & Frame.DATA) != 0
                || !outbound.requests.isEmpty()
                || !outbound.requests.allowsDirect()
                || !direct.canRun(op)) {
            return false;
        }
        core.services.operations.finish(op, direct.run(op));
        return true;
    }

    void submit(Op op) {
        outbound.request(op);
        Open up = open;
        if (up != null) {
            try {
                if (!outbound.pump(up.loan(), up.direct())) {
                    wantOutput();
                }
                flushOrGather(up);
            } catch (ProtocolException e) {
                fail(e);
            }
        }
    }

    // The first write after a pass leaves at once. Those that follow it are gathered until the next.
    private void flushOrGather(Open up) {
        if (up.gathers() && flushedInPass == loop.pass()) {
            wantOutput();
        } else {
            flushedInPass = loop.pass();
            flush();
        }
    }

    void flush() {
        if (open != null && !flush(open)) {
            wantOutput();
        }
    }

    private boolean flush(Open up) {
        boolean flushed = up.link().flush();
        promiseUnflushed &= !flushed;
        return flushed;
    }

    @Override
    protected boolean service() {
        Open up = requireNonNull(open);
        try {
            boolean worked = outputDue && write(up);
            if (up.inbound().poll()) {
                heard = true;
                up.loan().topUpIfLow();
                if (outputDue) {
                    write(up);
                }
                if (up.inbound().heardGoodbye()) {
                    peerClosed();
                }
                return true;
            }
            return worked;
        } catch (EOFException e) {
            if (!up.connection().codec().traits().goodbye() && up.inbound().isBetweenFrames()) {
                peerClosed();
            } else {
                fail(e);
            }
        } catch (IOException | RuntimeException | InternalError | OutOfMemoryError e) {
            fail(e); // InternalError is how the JVM reports a mapped file that has shrunk.
        }
        return true;
    }

    private boolean write(Open up) throws ProtocolException {
        long before = outbound.bytesWritten();
        boolean idle = outbound.pump(up.loan(), up.direct());
        outputDue = !flush(up) || !idle;
        if (!outputDue && outbound.isGoodbyeSent() && !outputShut) {
            outputShut = true;
            up.link().shutdownOutput();
            if (!promised || up.link().outlivesClose()) {
                loop.defer(this::cancel);
            }
        }
        return outbound.bytesWritten() != before;
    }

    @Override
    protected boolean arm() {
        Open up = requireNonNull(open);
        return up.link().arm(!up.inbound().isStalled());
    }

    // Only a peer with automatic progress is asked for heartbeats: any other may be busy, and is judged by its link.
    private void tick() {
        Open up = open;
        if (up == null) {
            return;
        }
        if (up.direct() != null) {
            up.direct().forgetClosed();
        }
        if (heard || up.inbound().isStalled() || !up.connection().peer().answersHeartbeats()) {
            heard = false;
            pinged = false;
            watchdog.feed();
        } else if (!pinged) {
            pinged = true;
            watchdog.feed();
            outbound.requests.credit.askForHeartbeat();
            wantOutput();
        }
    }

    private void timeOut() {
        String time = core.peerTimeout.toMillis() + " ms (" + Settings.PEER_TIMEOUT + ")";
        if (dialler == null) {
            fail(new IOException("it has been silent for " + time));
        } else {
            unreachable("no connection within " + time + ": " + dialler.lastObstacle(), null);
        }
    }

    void stopFilling(Op op) {
        if (open != null) {
            open.inbound().stopFilling(op);
        }
    }

    void revoke(long key) {
        if (open != null) {
            open.inbound().revoke(key);
        }
    }

    /** Sends what is queued, and then says goodbye. With nothing to send and no link, it just ends. */
    void beginClose() {
        closing = true;
        outbound.sayGoodbye();
        wantOutput();
        if (open == null && outbound.requests.isEmpty()) {
            cancel();
        }
    }

    /** Takes what the link still holds, and ends, because the peer has dialled anew. */
    void giveWay() {
        boolean more = true;
        for (int i = 0; more && i < MAX_DRAIN_POLLS && ending == null; i++) {
            more = service();
        }
        fail(new IOException("it has restarted, or has given this connection up"));
    }

    /** Ends at the linger's end, or at the user's word. */
    void cancel() {
        if (ending == null
                && closing
                && outputShut
                && promised
                && open != null
                && !open.link().outlivesClose()) {
            core.services.log.log(
                    Level.WARNING,
                    () -> peer + " did not confirm within " + Settings.LINGER + " that it has all that was sent");
        }
        end(Status.CANCELLED, new FabricException("the connection to " + peer + " was closed at this end"), null);
    }

    private void peerClosed() {
        end(
                Status.PEER_CLOSED,
                new FabricException("peer " + peer + " closed its endpoint"),
                new Event.Disconnected(peer));
    }

    void fail(Throwable reason) {
        FabricException cause = new FabricException("peer " + peer + " failed: " + describe(reason), reason);
        end(Status.PEER_FAILED, cause, new Event.PeerFailed(peer, cause));
    }

    void unreachable(String reason, @Nullable Throwable underlying) {
        FabricException cause = new FabricException("cannot reach " + peer + ": " + reason, underlying);
        end(Status.UNREACHABLE, cause, new Event.PeerFailed(peer, cause));
    }

    void refused(Refusal refusal) {
        FabricException cause = new FabricException(peer + " refused the connection: " + refusal.reason());
        end(
                Status.REJECTED,
                cause,
                refusal.kind() == Refusal.Kind.REJECTED
                        ? new Event.Rejected(core.endpoint(), refusal.data())
                        : new Event.PeerFailed(peer, cause));
    }

    static String describe(Throwable reason) {
        boolean selfExplaining = reason instanceof IOException || reason instanceof FabricException;
        return selfExplaining && reason.getMessage() != null ? reason.getMessage() : reason.toString();
    }

    private void end(Status status, FabricException cause, @Nullable Event event) {
        if (ending != null) {
            return;
        }
        Ending why = new Ending(closing && status == Status.PEER_FAILED ? Status.CANCELLED : status, cause);
        ending = why;
        loop.retire(this);
        watchdog.stop();
        stopDialling();
        Open up = open;
        if (up != null) {
            up.link().close();
            up.loan().close();
            up.inbound().deliveries.failAll(why.status(), cause);
            up.inbound().remoteAccess.close();
            if (up.direct() != null) {
                up.direct().close();
            }
        }
        boolean lostPromise = outbound.failAll(why.status(), cause) || promiseUnflushed;
        creditChanged();
        core.services.log.log(Level.DEBUG, () -> core.address + ": " + cause.getMessage());
        core.ended(this, why, closing ? null : event, promised, closing && lostPromise && status != Status.PEER_CLOSED);
    }

    boolean hasEnded() {
        return ending != null;
    }

    /** Fails an operation that came after the end, for the same reason. */
    void failLate(Op op) {
        Ending why = requireNonNull(ending);
        core.services.operations.finish(op, why.status(), why.cause());
    }
}
