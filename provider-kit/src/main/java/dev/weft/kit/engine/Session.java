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
import dev.weft.kit.memory.SharedBlock;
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

    /** This much fits the peer's own socket buffer, where a reset cannot take it. */
    private static final int SAFE_UNCONFIRMED_BYTES = 32 * 1024;

    final RemotePeer peer;
    final Outbound outbound;
    private final EndpointCore core;
    private final EventLoop loop;
    private final Watchdog watchdog;
    private @Nullable Dialler dialler;
    private final Requests requests;
    private final Credit credit;

    // These exist once the link is up.
    private @Nullable Connection connection;
    private @Nullable FrameWriter writer;
    private @Nullable Inbound inbound;
    private @Nullable Loan loan;
    private @Nullable DirectAccess direct;
    private boolean gathers;

    private boolean outputDue;
    private long flushedInPass = -1;
    private boolean creditRefused;

    /** Whether anything has been sent that the peer must get, and whether some of that is still in the link. */
    private boolean promised;

    private boolean promiseUnflushed;
    private long plainBytesSent;
    private boolean heard;
    private boolean pinged;
    private boolean closing;
    private boolean outputShut;
    private @Nullable Ending ending;

    /** Why a session ended. */
    record Ending(Status status, FabricException cause) {}

    Session(RemotePeer peer) {
        this.peer = peer;
        core = peer.core;
        loop = core.services.loop;
        outbound = new Outbound(this, core.services.operations);
        requests = outbound.requests;
        credit = requests.credit;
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
        return connection;
    }

    void open(Connection agreed) {
        stopDialling();
        connection = agreed;
        Link link = agreed.link();
        gathers = !link.pollsMemory();
        SharedFiles files = link.sharedFiles();
        direct = files == null ? null : new DirectAccess(files, core.services.operations);
        loan = new Loan(core.inbox.budget, this::wantOutput);
        inbound = new Inbound(this, link, agreed.codec(), loan, direct);
        writer = new FrameWriter(link, agreed.codec());
        outbound.open(writer);
        link.onReady(this::signal);
        loop.add(this, link.pollsMemory());
        watchdog.feed();
        loan.topUpIfLow();
        wantOutput();
        creditChanged();
        peer.sessionsChanged();
        core.services.log.log(Level.DEBUG, () -> core.address + " is connected to " + peer + " by " + agreed.route());
    }

    private void stopDialling() {
        if (dialler != null) {
            dialler.abandon();
            dialler = null;
        }
    }

    private Link link() {
        return requireNonNull(connection).link();
    }

    void signal() {
        if (connection != null) {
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
        creditRefused |= !credit.hasHeader();
        return credit.hasHeader();
    }

    void credited(Frame grant) {
        credit.receive(grant);
        requests.admitWithCredit();
        outputDue |= !requests.isEmpty() || credit.isAskDue();
        creditChanged();
    }

    void creditChanged() {
        if (creditRefused && (credit.hasHeader() || ending != null)) {
            creditRefused = false;
            core.sends.roomAppeared();
        }
    }

    /** Sends a message at once and without a record, if nothing stands before it. */
    boolean sendNow(int flags, long tag, long data, ByteBuffer buffer, int offset, int length) {
        FrameWriter out = writer;
        if (out == null
                || !requests.isEmpty()
                || !credit.covers(length)
                || !out.writeMessage(flags, tag, data, buffer, offset, length)) {
            return false;
        }
        credit.spendHeader();
        credit.spendBytes(length);
        if (gathers || !promised) {
            plainBytesSent += Frame.MAX_HEADER_BYTES + length;
            notePromise();
            flushOrGather();
        }
        return true;
    }

    /** The peer's region with this key, if it is mapped and an access now would keep its order. */
    @Nullable
    SharedBlock mappedRegion(long key) {
        return direct != null && requests.isEmpty() && requests.allowsDirect() ? direct.find(key) : null;
    }

    void submit(Op op) {
        outbound.request(op);
        if (loan != null) {
            try {
                if (!outbound.pump(loan, direct)) {
                    wantOutput();
                }
                flushOrGather();
            } catch (ProtocolException e) {
                fail(e);
            }
        }
    }

    // The first write after a pass leaves at once. Those that follow it are gathered until the next.
    private void flushOrGather() {
        if (gathers && flushedInPass == loop.pass()) {
            wantOutput();
        } else {
            flushedInPass = loop.pass();
            flush();
        }
    }

    void flush() {
        if (connection != null && !flushLink()) {
            wantOutput();
        }
    }

    private boolean flushLink() {
        boolean flushed = link().flush();
        promiseUnflushed &= !flushed;
        return flushed;
    }

    @Override
    protected boolean service() {
        Inbound in = requireNonNull(inbound);
        try {
            boolean worked = outputDue && write();
            if (in.poll()) {
                heard = true;
                requireNonNull(loan).topUpIfLow();
                if (outputDue) {
                    write();
                }
                if (in.heardGoodbye()) {
                    peerClosed();
                }
                return true;
            }
            return worked;
        } catch (EOFException e) {
            if (!requireNonNull(connection).codec().traits().goodbye() && in.isBetweenFrames()) {
                peerClosed();
            } else {
                fail(e);
            }
        } catch (IOException | RuntimeException | InternalError | OutOfMemoryError e) {
            fail(e); // InternalError is how the JVM reports a mapped file that has shrunk.
        }
        return true;
    }

    private boolean write() throws ProtocolException {
        long before = outbound.bytesWritten();
        boolean idle = outbound.pump(requireNonNull(loan), direct);
        outputDue = !flushLink() || !idle;
        if (!outputDue && outbound.isGoodbyeSent() && !outputShut) {
            outputShut = true;
            link().shutdownOutput();
            if (!promised || link().outlivesClose()) {
                loop.defer(this::cancel);
            }
        }
        return outbound.bytesWritten() != before;
    }

    @Override
    protected boolean arm() {
        return link().arm(!requireNonNull(inbound).isStalled());
    }

    // Only a peer with automatic progress is asked for heartbeats: any other may be busy, and is judged by its link.
    private void tick() {
        if (connection == null) {
            return;
        }
        if (direct != null) {
            direct.forgetClosed();
        }
        if (heard || requireNonNull(inbound).isStalled() || !connection.peer().answersHeartbeats()) {
            heard = false;
            pinged = false;
            watchdog.feed();
        } else if (!pinged) {
            pinged = true;
            watchdog.feed();
            credit.askForHeartbeat();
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
        if (inbound != null) {
            inbound.stopFilling(op);
        }
    }

    void revoke(long key) {
        if (inbound != null) {
            inbound.revoke(key);
        }
    }

    /** Sends what is queued, and then says goodbye. With nothing to send and no link, it just ends. */
    void beginClose() {
        closing = true;
        outbound.sayGoodbye();
        wantOutput();
        if (connection == null && requests.isEmpty()) {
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
        if (ending == null && closing && outputShut && promised && !link().outlivesClose()) {
            promiseUnflushed |= plainBytesSent + outbound.bytesWritten() > SAFE_UNCONFIRMED_BYTES;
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
        writer = null;
        if (inbound != null) {
            link().close();
            requireNonNull(loan).close();
            inbound.deliveries.failAll(why.status(), cause);
            inbound.remoteAccess.close();
            if (direct != null) {
                direct.close();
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
