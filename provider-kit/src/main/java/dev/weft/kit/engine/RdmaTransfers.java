package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Operation;
import dev.weft.Status;
import dev.weft.kit.link.Rdma;
import dev.weft.kit.match.Chain;
import dev.weft.kit.memory.Cursor;
import java.util.ArrayList;
import java.util.List;

/**
 * The operations of one connection whose bytes move by RDMA. Of a large message, one end opens its buffer and the other
 * moves the bytes. Each operation then goes back to its frames: to be confirmed, or after a failure to be sent anew.
 */
final class RdmaTransfers {
    /** Messages and one-sided operations take turns of this much, so that neither holds up the other. */
    private static final int TURN_BYTES = 1 << 20;

    final RdmaRegions regions;
    private final Session session;
    private final Rdma rdma;
    private final Chain<Op> oneSided = new Chain<>();
    private final Chain<Op> messages = new Chain<>();

    /** Operations whose last byte the link has taken on, in that order. */
    private final Chain<Op> underWay = new Chain<>();

    private long startedBytes;
    private boolean messagesGoFirst;

    RdmaTransfers(Session session, Operations operations, Rdma rdma) {
        this.session = session;
        this.rdma = rdma;
        regions = new RdmaRegions(session, operations, rdma, this);
    }

    boolean isIdle() {
        return underWay.isEmpty() && oneSided.isEmpty() && messages.isEmpty();
    }

    boolean holds(Op op) {
        return underWay.contains(op) || oneSided.contains(op) || messages.contains(op);
    }

    private static boolean isOnePiece(Cursor bytes) {
        return bytes.remaining() > 0 && bytes.pieceBytes() == bytes.remaining();
    }

    /** Opens what is left of a message's buffer to the peer, if that pays. It stays open until the operation ends. */
    void open(Op message) {
        Cursor bytes = message.cursor();
        if (isOnePiece(bytes) && message.detail().opening == null) {
            message.detail().opening = rdma.open(
                    bytes.buffer(), bytes.offset(), bytes.remaining(), message.operation == Operation.RECEIVE);
        }
    }

    boolean canMove(Op op) {
        return isOnePiece(op.cursor()) && rdma.isUsable();
    }

    /** Takes an operation that it {@link #canMove}, and that is in no chain. Its cursor moves only once all has arrived. */
    void add(Op op, Rdma.Place place, long offset) {
        Op.Detail detail = op.detail();
        detail.remoteKey = place.key();
        detail.remoteAddress = place.address() + offset;
        detail.startedBytes = 0;
        (op.operation == Operation.READ || op.operation == Operation.WRITE ? oneSided : messages).add(op);
    }

    /** Gives the link as many bytes as it takes. */
    void start() {
        while (!oneSided.isEmpty() || !messages.isEmpty()) {
            boolean isMessage = oneSided.isEmpty() || (messagesGoFirst && !messages.isEmpty());
            if (!startPiece(requireNonNull((isMessage ? messages : oneSided).first()))) {
                return;
            }
            messagesGoFirst = !isMessage;
        }
    }

    private boolean startPiece(Op op) {
        Op.Detail detail = op.detail();
        Cursor bytes = op.cursor();
        int done = detail.startedBytes;
        int taken = rdma.start(
                op.operation == Operation.WRITE || op.operation == Operation.SEND,
                bytes.buffer(),
                bytes.offset() + done,
                Math.min(bytes.remaining() - done, TURN_BYTES),
                detail.remoteKey,
                detail.remoteAddress + done);
        startedBytes += taken;
        detail.startedBytes += taken;
        if (detail.startedBytes == bytes.remaining()) {
            detail.endsAtByte = startedBytes;
            Chain.remove(op);
            underWay.add(op);
        }
        return taken > 0;
    }

    /** Hands back the operations that have arrived or failed, and returns whether there were any. */
    boolean collect() {
        if (isIdle()) {
            return false;
        }
        long arrivedBytes = rdma.poll();
        boolean any = false;
        for (Op op; (op = underWay.first()) != null && op.detail().endsAtByte <= arrivedBytes; any = true) {
            op.cursor().skip(op.cursor().remaining());
            handBack(op, true);
        }
        if (!rdma.hasFailed()) {
            return any;
        }
        rdma.recover();
        startedBytes = arrivedBytes;
        regions.forgetAll();
        for (Op op : operations()) {
            handBack(op, false);
        }
        return true;
    }

    private void handBack(Op op, boolean arrived) {
        Chain.remove(op);
        switch (op.operation) {
            case SEND -> session.outbound.sendBody(op, arrived ? op.detail().startedBytes : 0);
            case RECEIVE -> session.deliveries().askForRest(op);
            default -> session.outbound.requests.cameBack(op, arrived ? Status.OK : null);
        }
    }

    /** Lets go of an operation that is being aborted. The caller takes it out of its chain. */
    void release(Op op) {
        if (holds(op) && op.detail().startedBytes > 0) {
            rdma.settle();
        }
    }

    /** All that it holds, oldest first. */
    List<Op> operations() {
        List<Op> all = new ArrayList<>();
        underWay.addTo(all);
        oneSided.addTo(all);
        messages.addTo(all);
        return all;
    }
}
