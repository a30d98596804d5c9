package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.FabricException;
import dev.weft.Options;
import dev.weft.Status;
import dev.weft.kit.link.Rdma;
import dev.weft.kit.match.Chain;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Frame;
import java.net.ProtocolException;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What one connection sends, and in which order. Control frames and answers go first, and need no credit. The
 * connection's own {@link Requests} then take turns with the chunks of large transfers, so that neither holds up the other.
 */
final class Outbound implements Op.Holder {
    /** After this much, other links and threads get a turn. */
    private static final int BYTES_PER_TURN = 1 << 20;

    private static final int MAX_DETACHED_BYTES = 1 << 20;

    /** Only a peer that asks and never reads can make more answers wait than it has operations. */
    private static final int MAX_WAITING_ANSWERS = 1 << 17;

    final Requests requests;
    private final Session session;
    private final Operations operations;
    private final Frame frame = new Frame();

    private final Cursor noPayload = new Cursor();
    private final Chain<Op> answers = new Chain<>();
    private final Chain<Op> transfers = new Chain<>();
    private @Nullable FrameWriter writer;
    private @Nullable RdmaTransfers rdma;
    private @Nullable Op current;
    private int waitingAnswers;
    private long transferTurnAt;
    private boolean goodbyeDue;
    private boolean goodbyeSent;

    Outbound(Session session, Operations operations) {
        this.session = session;
        this.operations = operations;
        requests = new Requests(operations);
    }

    void open(FrameWriter newWriter, @Nullable Bypass bypass, @Nullable RdmaTransfers newRdma) {
        writer = newWriter;
        rdma = newRdma;
        requests.open(bypass, newRdma);
        if (!newWriter.codec.traits().credits()) {
            requests.credit.makeUnlimited();
            requests.admitWithCredit();
        }
    }

    void request(Op op) {
        op.hold(this);
        requests.add(op);
    }

    /** Queues a frame of the engine's own that the peer waits for. */
    void queueAnswer(Op op) {
        op.hold(this);
        waitingAnswers++;
        (op.detail().kind == Frame.Kind.RESULT && op.detail().staging == null ? transfers : answers).add(op);
        session.wantOutput();
    }

    /** Queues the answer to a request that took no credit. */
    void answer(Op op) throws ProtocolException {
        queueAnswer(op);
        if (waitingAnswers > MAX_WAITING_ANSWERS) {
            throw new ProtocolException("the peer keeps asking, and reads no answer");
        }
    }

    void answer(Frame.Kind kind, long id, Status status) throws ProtocolException {
        answer(operations.acquire(kind, id, status));
    }

    /** The peer has a receive for an offer. */
    void pulled(long id, int length, Rdma.@Nullable Place destination) throws ProtocolException {
        Op op = requests.find(id);
        if (op == null) {
            answer(Frame.Kind.BODY, id, Status.REGION_CLOSED);
        } else if (op.detail().kind != Frame.Kind.OFFER || length > op.length) {
            throw new ProtocolException("the peer asked for bytes that were not offered");
        } else {
            op.detail().kind = Frame.Kind.BODY;
            op.cursor().limit(length);
            if (destination != null && rdma != null && rdma.canMove(op)) {
                rdma.add(op, destination, 0);
            } else {
                sendBody(op, 0);
            }
            session.wantOutput();
        }
    }

    /** Sends what is left of a pulled message. */
    void sendBody(Op op, int placedBytes) {
        op.detail().placedBytes = placedBytes;
        transfers.add(op);
    }

    /** The operation that an answer is for, or null if it was aborted. */
    @Nullable
    Op answered(long id) throws ProtocolException {
        Op op = requests.find(id);
        if (op != null && (op.isChained() || op == current || op.detail().kind == Frame.Kind.OFFER)) {
            throw new ProtocolException("the peer answered an operation before it had all of it");
        }
        return op;
    }

    void finish(Op op, Status status, @Nullable FabricException cause) {
        if (isAnswer(op)) {
            waitingAnswers--;
        }
        requests.forget(op);
        operations.finish(op, status, cause);
    }

    private static boolean isAnswer(Op op) {
        return op.account == null && op.detail().kind != Frame.Kind.MAP;
    }

    void sayGoodbye() {
        goodbyeDue = true;
    }

    boolean isGoodbyeSent() {
        return goodbyeSent;
    }

    long bytesWritten() {
        return writer == null ? 0 : writer.bytesWritten();
    }

    /** Writes what it can. Returns true if only the peer or a post can give it more to do. */
    boolean pump(Loan loan) throws ProtocolException {
        boolean idle = writeFrames(loan);
        if (rdma == null) {
            return idle;
        }
        rdma.start();
        return idle && rdma.isIdle();
    }

    private boolean isDone() {
        return requests.isEmpty() && (rdma == null || rdma.isIdle());
    }

    private boolean writeFrames(Loan loan) throws ProtocolException {
        FrameWriter out = requireNonNull(writer);
        long turnEndsAt = out.bytesWritten() + BYTES_PER_TURN;
        while (out.resume()) {
            if (current != null) {
                Op done = current;
                current = null;
                wrote(done);
            }
            if (goodbyeSent) {
                return true;
            }
            if (out.bytesWritten() >= turnEndsAt) {
                session.wantOutput();
                return false;
            }
            Op op = choose(out);
            if (loan.isGrantDue() || requests.credit.isAskDue() || (op == null && goodbyeDue && isDone())) {
                if (!writeControl(out, loan)) {
                    return false;
                }
            } else if (op == null) {
                return true;
            } else if (!begin(out, op)) {
                return false;
            }
        }
        return false;
    }

    private boolean writeControl(FrameWriter out, Loan loan) throws ProtocolException {
        if (loan.isGrantDue()) {
            loan.describeGrant(frame);
        } else if (requests.credit.isAskDue()) {
            requests.credit.describeAsk(frame);
        } else {
            frame.reset(Frame.Kind.GOODBYE, 0, 0);
        }
        if (!out.begin(frame, noPayload)) {
            return false;
        }
        switch (frame.kind) {
            case CREDIT -> loan.grantSent();
            case NEED -> requests.credit.askSent();
            default -> goodbyeSent = true;
        }
        return true;
    }

    private @Nullable Op choose(FrameWriter out) {
        if (!answers.isEmpty()) {
            return answers.first();
        }
        Op transfer = transfers.first();
        if (transfer != null && out.bytesWritten() >= transferTurnAt) {
            return transfer;
        }
        Op request = requests.next(out.codec);
        return request != null ? request : transfer;
    }

    private boolean begin(FrameWriter out, Op op) throws ProtocolException {
        boolean isTransfer = transfers.contains(op);
        boolean isRequest = !isTransfer && !answers.contains(op);
        Framing.describe(
                op,
                isRequest ? requests.idFor(op) : op.detail().id,
                out.codec.traits().chunkBytes(),
                frame);
        if (!out.begin(frame, op.cursor())) {
            return false;
        }
        session.notePromise();
        current = op;
        if (isRequest) {
            requests.began(op, frame);
        } else {
            Chain.remove(op);
        }
        if (isTransfer) {
            transferTurnAt = out.bytesWritten() + out.payloadLeft() + BYTES_PER_TURN;
        }
        return true;
    }

    private void wrote(Op op) {
        Frame.Kind kind = op.detail().kind;
        if ((kind == Frame.Kind.BODY || kind == Frame.Kind.RESULT)
                && op.cursor().remaining() > 0) {
            transfers.add(op);
        } else if (kind == Frame.Kind.ATOMIC) {
            op.cursor().set(requireNonNull(op.detail().staging), 0, op.length);
        } else if (isAnswer(op) || !Framing.awaitsAnswer(op)) {
            finish(op, Status.OK, null);
        }
    }

    @Override
    public boolean canCancel(Op op) {
        return op.account != null && !op.detail().started && !op.detail().bypassed;
    }

    @Override
    public void abort(Op op, Status status, @Nullable FabricException cause) {
        Frame.Kind kind = op.detail().kind;
        long id = op.detail().id;
        boolean midFrame = op == current;
        int frameLeft = midFrame ? requireNonNull(writer).payloadLeft() : 0;
        boolean peerWaits = (kind == Frame.Kind.BODY || kind == Frame.Kind.RESULT)
                && (op.isChained() || op.cursor().remaining() > frameLeft);
        if (midFrame && frameLeft > MAX_DETACHED_BYTES) {
            finishCurrent(status, cause);
            session.fail(new FabricException("a region was closed in the middle of a frame that cannot be cut short"));
            return;
        }
        if (midFrame) {
            requireNonNull(writer).detach();
            current = null;
        }
        session.stopFilling(op);
        requests.abandon(op);
        finish(op, status, cause);
        if (peerWaits) {
            queueAnswer(operations.acquire(kind, id, status));
        }
        session.wantOutput();
        session.creditChanged();
    }

    private void finishCurrent(Status status, @Nullable FabricException cause) {
        Op op = requireNonNull(current);
        current = null;
        finish(op, status, cause);
    }

    /** Ends every operation. Returns whether an inject that had not left was among them. */
    boolean failAll(Status status, FabricException cause) {
        Set<Op> left = new TreeSet<>(Comparator.comparingLong(op -> op.sequence));
        requests.collect(left);
        answers.addTo(left);
        transfers.addTo(left);
        if (rdma != null) {
            left.addAll(rdma.operations());
        }
        if (current != null) {
            left.add(current);
            current = null;
        }
        writer = null;
        boolean lostInject = false;
        for (Op op : left) {
            lostInject |= op.options.has(Options.INJECT) && !op.detail().started;
            finish(op, status, cause);
        }
        return lostInject;
    }
}
