package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.FabricException;
import dev.weft.Status;
import dev.weft.kit.link.Rdma;
import dev.weft.kit.match.Chain;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Frame;
import java.net.ProtocolException;
import java.util.ArrayList;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Brings one connection's messages to the receive queue. A {@code start} method returns null when there is no room. */
final class Deliveries implements Op.Holder {
    private final RemotePeer peer;
    private final Loan loan;
    private final Session session;
    private final Inbox inbox;
    private final Operations operations;
    private final Cursor nowhere;
    private final @Nullable RdmaTransfers rdma;
    private final Cursor staged = new Cursor();

    /** Offers that no receive has matched, by the sender's id. */
    private final Long2ObjectHashMap<Arrival> offers = new Long2ObjectHashMap<>();

    /** Receives that await an offer's payload, by the sender's id. */
    private final Long2ObjectHashMap<Op> pulled = new Long2ObjectHashMap<>();

    private @Nullable Op filling;
    private @Nullable Arrival staging;

    Deliveries(Session session, Loan loan, Cursor nowhere, @Nullable RdmaTransfers rdma) {
        this.rdma = rdma;
        this.session = session;
        this.loan = loan;
        this.nowhere = nowhere;
        peer = session.peer;
        inbox = peer.core.inbox;

        operations = peer.core.services.operations;
    }

    @Nullable
    Cursor startMessage(Frame frame) {
        int length = frame.payloadBytes;
        Op receive = inbox.match(frame, length, peer, loan);
        if (receive != null) {
            receive.hold(this);
            filling = receive;
            return receive.cursor();
        }
        if (!loan.canHold(Loan.byteCost(length))) {
            return null;
        }
        staging = inbox.hold(frame, length, peer, loan, null);
        staged.set(requireNonNull(staging.payload), 0, length);
        return staged;
    }

    void finishMessage(Frame frame) throws ProtocolException {
        Op receive = filling;
        Arrival arrival = staging;
        filling = null;
        staging = null;
        if (receive != null) {
            operations.finish(receive, receive.receivedStatus());
        } else if (arrival != null) {
            staged.clear();
            inbox.arrived(arrival);
        }
        confirm(frame);
    }

    private void confirm(Frame frame) throws ProtocolException {
        if (frame.has(Frame.CONFIRM)) {
            session.outbound.answer(Frame.Kind.REPLY, frame.id, Status.OK);
        }
    }

    boolean offered(Frame frame) throws ProtocolException {
        if (offers.containsKey(frame.id) || pulled.containsKey(frame.id)) {
            throw new ProtocolException("the peer offered two messages under one id");
        }
        Op receive = inbox.match(frame, frame.length, peer, loan);
        if (receive != null) {
            pull(frame.id, receive, Framing.placeOf(frame));
        } else if (loan.canHold(0)) {
            Arrival offer = inbox.hold(frame, frame.length, peer, loan, this);
            offers.put(frame.id, offer);
            inbox.arrived(offer);
        } else {
            return false;
        }
        return true;
    }

    /** Asks for as much of an offer as the receive takes; with no receive, for nothing. */
    void pull(long id, @Nullable Op receive, Rdma.@Nullable Place source) {
        offers.remove(id);
        if (session.hasEnded()) {
            if (receive != null) {
                session.failLate(receive);
            }
            return;
        }
        if (receive == null) {
            askForNothing(id);
            return;
        }
        receive.cursor().limit(receive.length);
        receive.hold(this);
        receive.detail().id = id;
        pulled.put(id, receive);
        if (source != null && rdma != null && rdma.canMove(receive)) {
            rdma.add(receive, source, 0);
            session.wantOutput();
            return;
        }
        if (rdma != null) {
            rdma.open(receive);
        }
        askForRest(receive);
    }

    /** Once RDMA has fetched all, the rest is nothing, and the sender's answer confirms that its buffer was still the message. */
    void askForRest(Op receive) {
        Op request = operations.acquire(Frame.Kind.PULL, receive.detail().id, Status.OK);
        request.length = receive.cursor().remaining();
        Framing.addOpening(receive, request.detail().ranges);
        session.outbound.queueAnswer(request);
    }

    private void askForNothing(long id) {
        if (!session.hasEnded()) {
            session.outbound.queueAnswer(operations.acquire(Frame.Kind.PULL, id, Status.OK));
        }
    }

    /** Bytes beyond what was asked for are dropped: libfabric sends the whole message. */
    Cursor startBody(Frame frame) throws ProtocolException {
        Op receive = pulled.get(frame.id);
        if (receive == null) {
            return nowhere;
        }
        if (receive.isChained()
                || (frame.position > 0
                        && (receive.detail().opening == null
                                || frame.position > receive.cursor().remaining()))) {
            throw new ProtocolException("the peer sent bytes of a message that were not asked for");
        }
        receive.cursor().skip(frame.position);
        return receive.cursor();
    }

    void finishBody(Frame frame) throws ProtocolException {
        if (!frame.has(Frame.LAST)) {
            return;
        }
        Op receive = pulled.get(frame.id);
        if (receive != null) {
            if (frame.status == Status.OK && receive.cursor().remaining() > 0) {
                throw new ProtocolException("the peer sent less of a message than it offered");
            }
            pulled.remove(frame.id);
            operations.finish(receive, frame.status == Status.OK ? receive.receivedStatus() : frame.status);
        }
        confirm(frame);
    }

    @Override
    public boolean canCancel(Op receive) {
        return false;
    }

    @Override
    public void abort(Op receive, Status status, @Nullable FabricException cause) {
        session.stopFilling(receive);
        if (receive == filling) {
            filling = null;
        } else {
            pulled.remove(receive.detail().id);
        }
        if (receive.isChained()) {
            Chain.remove(receive);
            askForNothing(receive.detail().id);
        }
        operations.finish(receive, status, cause);
    }

    /** Fails the receives that were under way, and forgets the messages that can no longer arrive. */
    void failAll(Status status, FabricException cause) {
        if (filling != null) {
            abort(filling, status, cause);
        }
        new ArrayList<>(pulled.values()).forEach(receive -> abort(receive, status, cause));
        if (staging != null) {
            inbox.release(staging);
            staging = null;
        }
        offers.values().forEach(inbox::withdraw);
        offers.clear();
    }
}
