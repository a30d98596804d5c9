package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.FabricException;
import dev.weft.Statistics;
import dev.weft.Status;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Rdma;
import dev.weft.kit.link.SharedFiles;
import dev.weft.kit.loop.EventLoop;
import dev.weft.kit.loop.Source;
import dev.weft.kit.setup.Connection;
import dev.weft.kit.wire.Frame;
import java.io.EOFException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a peer, from the first operation that needs it to its end. Operations queue in it while it is
 * being dialled, and all that are left fail when it ends. A peer that returns gets a new session. {@link Liveness}
 * and {@link Farewell} decide when it ends.
 */
final class Session extends Source {
    private static final int MAX_DRAIN_POLLS = 4096;

    final RemotePeer peer;
    final Outbound outbound;
    private final EndpointCore core;
    private final EventLoop loop;
    private final Liveness liveness;
    private final Farewell farewell = new Farewell(this);
    private @Nullable Dialler dialler;
    private final Requests requests;
    private final Credit credit;

    // These exist once the link is up.
    private @Nullable Connection connection;
    private @Nullable ShortCut shortCut;
    private @Nullable Inbound inbound;
    private @Nullable Loan loan;
    private @Nullable DirectAccess direct;
    private @Nullable RdmaTransfers rdma;
    private boolean gathers;

    private boolean outputDue;
    private long flushedInPass = -1;
    private boolean creditRefused;

    private boolean heard;
    private @Nullable Ending ending;

    Session(RemotePeer peer) {
        this.peer = peer;
        core = peer.core;
        loop = core.services.loop;
        outbound = new Outbound(this, core.services.operations);
        requests = outbound.requests;
        credit = requests.credit;
        liveness = new Liveness(this);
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

    /** Null unless the connection is open. */
    @Nullable
    ShortCut shortCut() {
        return shortCut;
    }

    void open(Connection agreed) {
        stopDialling();
        connection = agreed;
        Link link = agreed.link();
        link.admit();
        gathers = link.gathers();
        SharedFiles files = link.sharedFiles();
        direct = files == null ? null : new DirectAccess(files, core.services.operations, requests);
        Rdma device = link.rdma();
        rdma = device == null ? null : new RdmaTransfers(this, core.services.operations, device);
        Bypass bypass = rdma == null ? direct : rdma.regions;
        loan = new Loan(core.inbox.budget, this::wantOutput);
        inbound = new Inbound(this, link, agreed.codec(), loan, bypass, rdma);
        FrameWriter writer = new FrameWriter(link, agreed.codec());
        shortCut = new ShortCut(this, link, writer, direct);
        outbound.open(writer, bypass, rdma);
        link.onReady(this::signal);
        loop.add(this, link.pollsMemory());
        liveness.connected();
        loan.topUpIfLow();
        wantOutput();
        creditChanged();
        peer.sessionsChanged();
        PeerNames.connected(peer, agreed);
        FlightEvents.connected(peer, agreed);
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
        farewell.promise(0);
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

    /** Follows a message that the {@link ShortCut} has committed. */
    void sentByShortCut(int bytes) {
        farewell.promise(bytes);
        flushOrGather();
    }

    void submit(Op op) {
        outbound.request(op);
        if (loan != null) {
            requireNonNull(shortCut).mayBeBlocked();
            try {
                if (!outbound.pump(loan)) {
                    wantOutput();
                }
                flushOrGather();
            } catch (ProtocolException | IllegalStateException | WrongThreadException e) {
                fail(e); // The latter two come from the closed or confined arena of a buffer that has waited.
            }
        }
    }

    /** Treats the link as busy until the next pass. */
    void expectMore() {
        flushedInPass = loop.pass();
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
        if (flushed) {
            farewell.flushed();
        }
        return flushed;
    }

    @Override
    protected boolean service() {
        Inbound in = requireNonNull(inbound);
        try {
            boolean worked = outputDue && write();
            if (in.poll()) {
                afterInput(in);
                return true;
            }
            return worked;
        } catch (IOException | RuntimeException | InternalError | OutOfMemoryError e) {
            broke(e); // InternalError is how the JVM reports a mapped file that has shrunk.
        }
        return true;
    }

    private void afterInput(Inbound in) throws ProtocolException {
        heard = true;
        requireNonNull(loan).topUpIfLow();
        if (outputDue) {
            write();
        }
        if (in.heardGoodbye()) {
            end(Ending.peerClosed(peer));
        }
    }

    private void broke(Throwable reason) {
        Connection lost = requireNonNull(connection);
        if (reason instanceof EOFException
                && !lost.codec().traits().goodbye()
                && requireNonNull(inbound).isBetweenFrames()) {
            end(Ending.peerClosed(peer));
        } else if (reason instanceof IOException linkEnd && !(reason instanceof ProtocolException)) {
            end(liveness.linkLost(lost, linkEnd));
        } else {
            fail(reason);
        }
    }

    private boolean write() throws ProtocolException {
        requireNonNull(shortCut).mayBeBlocked();
        long before = outbound.bytesWritten();
        boolean moved = rdma != null && rdma.collect();
        boolean idle = outbound.pump(requireNonNull(loan));
        outputDue = !flushLink() || !idle;
        if (!outputDue && outbound.isGoodbyeSent()) {
            farewell.goodbyeLeft(link());
        }
        return moved || outbound.bytesWritten() != before;
    }

    @Override
    protected boolean arm() {
        return link().arm(!isStalled());
    }

    @Override
    protected void disarm() {
        link().disarm();
    }

    /** Whether the link is not being read, because its next frame has no room. */
    boolean isStalled() {
        return requireNonNull(inbound).isStalled();
    }

    /** Whether anything has arrived since the last call. */
    boolean takeHeard() {
        boolean any = heard;
        heard = false;
        return any;
    }

    void askForHeartbeat() {
        credit.askForHeartbeat();
        wantOutput();
    }

    /** Lets go of what is no longer needed. It runs now and then. */
    void tidy() {
        if (direct != null) {
            direct.forgetClosed();
        }
    }

    Deliveries deliveries() {
        return requireNonNull(inbound).deliveries;
    }

    /** Has the link let go of the buffers of an operation that is being aborted. */
    void stopFilling(Op op) {
        if (rdma != null) {
            rdma.release(op);
        }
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
        farewell.begin();
        outbound.sayGoodbye();
        wantOutput();
        if (connection == null && requests.isEmpty()) {
            cancel();
        }
    }

    /** Takes what the link holds by now, which may be its end. */
    void drain() {
        boolean more = true;
        for (int i = 0; more && i < MAX_DRAIN_POLLS && ending == null; i++) {
            more = service();
        }
    }

    /** Ends because the peer has dialled anew. */
    void giveWay(boolean restarted) {
        drain();
        if (restarted) {
            fail(new IOException("it has restarted"));
        } else {
            broke(new IOException("it has given this connection up"));
        }
    }

    /** Ends at the linger's end, or at the user's word. */
    void cancel() {
        if (ending == null && connection != null) {
            farewell.stopWaiting(link());
        }
        end(Ending.cancelled(peer));
    }

    void fail(Throwable reason) {
        end(Ending.failed(peer, reason));
    }

    void unreachable(String reason, @Nullable Throwable underlying) {
        end(Ending.unreachable(peer, reason, underlying));
    }

    /** Every session ends here, once. */
    void end(Ending reason) {
        if (ending != null) {
            return;
        }
        boolean closing = farewell.hasBegun();
        Ending why = closing ? reason.whileClosing() : reason;
        FabricException cause = why.cause();
        ending = why;
        core.meter.ended(this, why);
        loop.retire(this);
        liveness.stop();
        stopDialling();
        shortCut = null;
        peer.sessionsChanged();
        if (inbound != null) {
            if (reason.status() == Status.PEER_FAILED) {
                link().abort();
            } else {
                link().close();
            }
            requireNonNull(loan).close();
            inbound.deliveries.failAll(why.status(), cause);
            inbound.remoteAccess.close();
            if (direct != null) {
                direct.close();
            }
        }
        boolean lostPromise = outbound.failAll(why.status(), cause) || farewell.isPromiseAtRisk();
        creditChanged();
        core.services.log.log(Level.DEBUG, () -> core.address + ": " + cause.getMessage());
        core.ended(this, why, farewell.hasPromised(), closing && lostPromise && why.status() != Status.PEER_CLOSED);
    }

    Statistics.Traffic traffic() {
        if (inbound == null) {
            return Statistics.Traffic.NONE;
        }
        Link.Counts counts = link().counts();
        return new Statistics.Traffic(
                requests.messagesSent(),
                inbound.messagesReceived(),
                counts.bytesSent(),
                counts.bytesReceived(),
                counts.retransmits());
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
