package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.FabricException;
import dev.weft.Multicast;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Statistics;
import dev.weft.Status;
import dev.weft.kit.link.DatagramPort;
import dev.weft.kit.loop.Source;
import dev.weft.kit.match.Chain;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Frame;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The traffic of an endpoint whose messages are plain datagrams. It takes the place of all sessions. Nothing can hold a
 * sender back, so a message that finds neither a receive nor room in the budget is dropped, and counted.
 */
final class Datagrams extends Source implements Op.Holder, DatagramPort.Reader, Multicast {
    /** More than one call takes would only delay the first. */
    private static final int MAX_GATHERED = 64;

    private final EndpointCore core;
    private final Services services;
    private final DatagramPort port;
    private final DatagramPort.@Nullable Burst burst;
    private final Loan loan;
    private final Frame frame = new Frame();
    private final Chain<Op> unsent = new Chain<>();
    private @Nullable RemotePeer latestSource;
    private @Nullable RemotePeer latestTarget;
    private long sentInPass;
    private int gathered;
    private long drops;
    private long messagesSent;
    private long messagesReceived;
    private long bytesSent;
    private long bytesReceived;

    Datagrams(EndpointCore core, DatagramPort port) {
        this.core = core;
        this.port = port;
        burst = port.burst();
        services = core.services;
        loan = new Loan(core.inbox.budget, () -> {});
        port.onReady(() -> services.loop.signal(this));
        services.loop.add(this, port.pollsMemory());
    }

    // As on a link, the first send toward a peer after a pass leaves at once, and those that follow wait for the next.
    void send(Op op) {
        // Now, since running out of memory later would leave a burst half built.
        if (op.cursor().pieceBytes() < op.length) {
            services.operations.stagePayload(op);
        }
        op.hold(this);
        unsent.add(op);
        long pass = services.loop.pass();
        boolean inBurst = (op.peer == latestTarget && pass == sentInPass) || op.options.has(Options.MORE);
        latestTarget = op.peer;
        sentInPass = pass;
        if (burst != null && inBurst && ++gathered < MAX_GATHERED && core.sends.hasRoom()) {
            services.loop.signal(this);
        } else {
            flush();
        }
    }

    /** Sends what the port has room for, and returns whether that ended an operation. */
    boolean flush() {
        Op oldest = unsent.first();
        gathered = 0;
        for (Op op; (op = unsent.first()) != null; ) {
            boolean hadRoom = (burst != null && Chain.after(op) != null) ? sendBurst(burst, op) : sendAlone(op);
            if (!hadRoom) {
                break;
            }
        }
        return unsent.first() != oldest;
    }

    /** Returns false if the port is full. */
    private boolean sendBurst(DatagramPort.Burst into, Op first) {
        RemotePeer to = requireNonNull(first.peer);
        int count = 0;
        for (Op op = first; op != null && op.peer == to && add(op, into); op = Chain.after(op)) {
            count++;
        }
        if (count == 0) {
            return sendAlone(first);
        }
        try {
            for (int sent = into.send(to.address()); sent > 0; sent--, count--) {
                finishSent(requireNonNull(unsent.first()));
            }
        } catch (IOException e) {
            // Alone they may pass, as fragments, and otherwise each fails with its own reason.
            while (count > 0 && sendAlone(requireNonNull(unsent.first()))) {
                count--;
            }
        }
        return count == 0;
    }

    private static boolean add(Op op, DatagramPort.Burst into) {
        try {
            return into.add(payload(op), op.cursor().offset(), op.length);
        } catch (IllegalStateException | WrongThreadException arenaIsOutOfReach) {
            return false; // It fails when it is sent alone.
        }
    }

    /** Returns false if the port is full. */
    private boolean sendAlone(Op op) {
        RemotePeer to = requireNonNull(op.peer);
        try {
            if (!port.send(to.address(), payload(op), op.cursor().offset(), op.length)) {
                return false;
            }
            finishSent(op);
        } catch (IOException e) {
            FabricException cause = new FabricException("cannot send to " + to + ": " + Reasons.of(e), e);
            abort(op, Status.UNREACHABLE, op.ownCause(cause));
        } catch (IllegalStateException | WrongThreadException arenaIsOutOfReach) {
            abort(op, Status.BAD_BUFFER, null);
        }
        return true;
    }

    private void finishSent(Op op) {
        messagesSent++;
        bytesSent += op.length;
        abort(op, Status.OK, null);
    }

    /** The buffer with all of the operation's bytes. They start at the offset of its cursor. */
    private static ByteBuffer payload(Op op) {
        Cursor bytes = op.cursor();
        return bytes.buffer().limit() - op.length < bytes.offset() ? bytes.unlimitedBuffer() : bytes.buffer();
    }

    @Override
    protected boolean service() {
        boolean sent = flush();
        return port.poll(this) > 0 || sent;
    }

    @Override
    protected boolean arm() {
        return port.arm();
    }

    @Override
    protected void disarm() {
        port.disarm();
    }

    @Override
    public void read(Address source, ByteBuffer buffer, int offset, int length) {
        RemotePeer peer =
                latestSource != null && latestSource.address().equals(source) ? latestSource : core.peerAt(source);
        latestSource = peer;
        messagesReceived++;
        bytesReceived += length;
        Inbox inbox = core.inbox;
        Op receive = inbox.match(frame, length, peer, loan);
        if (receive != null) {
            services.operations.finish(receive, receive.fill(buffer, offset));
        } else if (loan.canHold(Loan.byteCost(length))) {
            Arrival arrival = inbox.hold(frame, length, peer, loan, null);
            Cursor.copy(buffer, offset, requireNonNull(arrival.payload), 0, length);
            inbox.arrived(arrival);
        } else {
            drops++;
        }
    }

    Statistics.Traffic traffic() {
        return new Statistics.Traffic(messagesSent, messagesReceived, bytesSent, bytesReceived, 0);
    }

    long drops() {
        return drops + port.drops();
    }

    boolean isIdle() {
        return unsent.isEmpty();
    }

    @Override
    public Peer join(Address group) {
        Address resolved = services.resolve(group);
        return services.loop.call(() -> {
            core.checkOpen();
            try {
                port.join(resolved);
            } catch (IOException e) {
                throw new FabricException("cannot join " + group + ": " + Reasons.of(e), e);
            }
            return core.peerAt(resolved);
        });
    }

    @Override
    public void leave(Peer group) {
        services.loop.run(() -> {
            core.checkOpen();
            try {
                port.leave(core.own(group).address());
            } catch (IOException e) {
                throw new FabricException("cannot leave " + group + ": " + Reasons.of(e), e);
            }
        });
    }

    @Override
    public boolean canCancel(Op op) {
        return true;
    }

    @Override
    public void abort(Op op, Status status, @Nullable FabricException cause) {
        Chain.remove(op);
        services.operations.finish(op, status, cause);
        services.loop.goalsChanged();
    }

    void close() {
        for (Op op; (op = unsent.first()) != null; ) {
            abort(op, Status.CANCELLED, null);
        }
        services.loop.retire(this);
        port.close();
        loan.close();
    }
}
