package dev.weft.kit.engine;

import dev.weft.Event;
import dev.weft.FabricException;
import dev.weft.Statistics;
import dev.weft.Status;
import dev.weft.kit.link.RawConnection;
import dev.weft.kit.link.RawFabric;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.loop.EventLoop;
import dev.weft.kit.loop.Source;
import dev.weft.kit.loop.Watchdog;
import dev.weft.kit.match.Chain;
import dev.weft.kit.setup.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The life of a MSG endpoint's one connection on a {@link RawFabric}. It takes the place of a {@link Session}. */
final class RawSession extends Source implements RawConnection.Owner {
    private static final long REDIAL_PAUSE_NS = Duration.ofMillis(50).toNanos();
    private static final long HOLD_CHECK_NS = Duration.ofMillis(1).toNanos();
    private static final int MAX_HOLD_CHECKS = 1000;

    final RemotePeer peer;
    private final EndpointCore core;
    private final EventLoop loop;
    private final RawFabric fabric;
    private final ByteBuffer connectionData;
    private final boolean dials;
    private final RawSends sends;
    private final RawReceives receives;
    private final Reactor.Timer opener;
    private final Watchdog deadline;
    private final long callerPassesAtStart;
    private RawConnection connection;
    private int holdChecks;
    private String lastObstacle = "it does not answer";
    private boolean isConnected;
    private @Nullable Ending ending;

    /** Accepts the request, or with none, dials. */
    RawSession(RemotePeer peer, RawFabric fabric, RawConnection.@Nullable Request request, ByteBuffer connectionData) {
        this.peer = peer;
        this.fabric = fabric;
        this.connectionData = connectionData;
        core = peer.core;
        loop = core.services.loop;
        dials = request == null;
        connection = request == null ? fabric.connectionTo(peer.address()) : request;
        sends = new RawSends(this, core.services.operations);
        receives = new RawReceives(this, core.services.operations);
        opener = loop.timer(this::open);
        deadline = new Watchdog(
                loop,
                core.peerTimeout,
                () -> {},
                () -> failed("no connection within " + core.peerTimeout.toMillis() + " ms: " + lastObstacle));
        callerPassesAtStart = loop.callerPasses();
        loop.add(this, true);
    }

    /** Where a message needs its receive first, the user gets until the next poll or wait to post some, or a second. */
    void open() {
        if (fabric.needsReceivesFirst()
                && loop.callerPasses() == callerPassesAtStart
                && holdChecks++ < MAX_HOLD_CHECKS) {
            opener.start(HOLD_CHECK_NS);
        } else {
            connection.open(this, core.surroundings.settings(), connectionData.duplicate());
        }
    }

    void submit(Op op) {
        if (ending != null) {
            core.services.operations.finish(op, ending.status(), op.ownCause(ending.cause()));
            return;
        }
        sends.add(op);
        if (isConnected) {
            sends.advance(connection);
            ready();
        }
    }

    /** Takes a receive over from the endpoint's queue. */
    void expect(Op receive) {
        core.inbox.posted(0).remove(receive, 1);
        if (!receives.takeEarly(receive)) {
            receives.add(receive);
            if (ending != null) {
                receives.end(ending);
            }
        }
    }

    @Override
    protected boolean service() {
        boolean worked = connection.poll() > 0;
        return (isConnected && sends.advance(connection)) || worked;
    }

    @Override
    protected boolean arm() {
        return connection.arm();
    }

    @Override
    public void ready() {
        loop.signal(this);
    }

    @Override
    public void prepared() {
        receives.moveTo(connection);
        ready();
    }

    @Override
    public void connected(ByteBuffer data) {
        deadline.stop();
        isConnected = true;
        peer.setRoute(core.services.scheme);
        FlightEvents.connected(peer, null);
        core.connected(data);
        ready();
    }

    @Override
    public void rejected(ByteBuffer data) {
        end(Ending.refused(peer, new Refusal(Refusal.Kind.REJECTED, "it rejected the request", data)));
    }

    @Override
    public void refused(String reason) {
        if (!dials) {
            failed(reason);
            return;
        }
        lastObstacle = reason;
        connection.close();
        receives.moveTo(null);
        connection = fabric.connectionTo(peer.address());
        opener.start(REDIAL_PAUSE_NS);
    }

    @Override
    public void disconnected() {
        if (isConnected) {
            end(Ending.peerClosed(peer));
        } else {
            failed("it closed during the set-up");
        }
    }

    @Override
    public void failed(String reason) {
        end(isConnected ? Ending.failed(peer, new IOException(reason)) : Ending.unreachable(peer, reason, null));
    }

    @Override
    public void faulted(boolean isReceive, Status status, String reason) {
        connection.close();
        FabricException cause = new FabricException(status.description() + " (" + peer + "): " + reason);
        Op op = isReceive ? receives.takeOldest() : sends.oldestPosted();
        if (op != null && isReceive) {
            core.services.operations.finish(op, status, cause);
        } else if (op != null) {
            sends.finish(op, status, cause);
        }
        failed(reason);
    }

    /** Ends an operation whose buffer the fabric has, in the only way that there is. */
    void breakFor(Op op, Status status, @Nullable FabricException cause) {
        connection.close();
        if (op.holder() == sends) {
            sends.finish(op, status, cause);
        } else {
            Chain.remove(op);
            core.services.operations.finish(op, status, cause);
        }
        failed("the connection was closed to take a buffer back from the device: " + status.description());
    }

    @Override
    public void done(@Nullable ByteBuffer fetched, int offset) {
        sends.done(fetched, offset);
    }

    @Override
    public void received(@Nullable ByteBuffer message, int offset, int length, boolean hasData, long data) {
        receives.received(message, offset, length, hasData, data);
    }

    @Override
    public void written(int length, long data) {
        receives.written(length, data);
    }

    Statistics.OfPeer describe() {
        Statistics.State state;
        if (ending == null) {
            state = isConnected ? Statistics.State.CONNECTED : Statistics.State.CONNECTING;
        } else {
            state = ending.isOrderly() ? Statistics.State.CLOSED : Statistics.State.FAILED;
        }
        Statistics.Traffic traffic = new Statistics.Traffic(
                sends.messages, receives.messages, sends.bytesOut, receives.bytes + sends.bytesFetched, 0);
        return new Statistics.OfPeer(peer.address(), state, peer.route(), traffic);
    }

    /** Whether a close would lose an inject. */
    boolean owesInjects() {
        return sends.owesInjects();
    }

    void cancel() {
        end(Ending.cancelled(peer));
    }

    private void end(Ending why) {
        if (ending != null) {
            return;
        }
        ending = why;
        isConnected = false;
        opener.cancel();
        deadline.stop();
        loop.retire(this);
        connection.close();
        peer.setRoute(null);
        FlightEvents.ended(peer, why, describe().traffic());
        sends.end(why);
        receives.end(why);
        Event event = why.event();
        if (event != null && !core.isClosing()) {
            core.events.add(event);
        }
        loop.goalsChanged();
    }
}
