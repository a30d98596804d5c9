package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Status;
import dev.weft.kit.match.Chain;
import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.Frame;
import java.net.ProtocolException;
import java.util.Collection;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One connection's own operations, from their post to their answer. They start in order; this class decides when the
 * first may start, and in what form.
 */
final class Requests {
    private static final Options CONFIRMED = Options.TRANSMIT_COMPLETE.and(Options.DELIVERY_COMPLETE);

    final Credit credit = new Credit();
    private final Operations operations;
    private final Chain<Op> queued = new Chain<>();

    /** Triggered operations that found no header credit. Unlike others they cannot be refused, so they wait here with all that follows them. */
    private final Chain<Op> withoutCredit = new Chain<>();

    private final Long2ObjectHashMap<Op> started = new Long2ObjectHashMap<>();
    private long lastId;
    private long messagesStarted;
    private int oneSidedInFlight;

    /** Operations that a {@link Bypass} is doing, and the writes among them. */
    private int away;

    private int writesAway;
    private @Nullable Bypass bypass;
    private @Nullable RdmaTransfers rdma;

    /** An aborted operation that the peer may yet apply, or 0. The answer to a later one shows that it is past. */
    private long abandonedId;

    Requests(Operations operations) {
        this.operations = operations;
    }

    void open(@Nullable Bypass newBypass, @Nullable RdmaTransfers newRdma) {
        bypass = newBypass;
        rdma = newRdma;
    }

    static int confirmFlag(Options options) {
        return options.has(CONFIRMED) ? Frame.CONFIRM : 0;
    }

    /** Whether the frame makes the peer keep something: a message, or a completion for remote data. */
    static boolean needsCredit(Frame.Kind kind, int flags) {
        return kind == Frame.Kind.MESSAGE || (flags & Frame.DATA) != 0;
    }

    boolean isEmpty() {
        return queued.isEmpty() && withoutCredit.isEmpty() && away == 0;
    }

    /** Whether a one-sided operation that bypasses the link would keep its order. */
    boolean allowsDirect() {
        return oneSidedInFlight == 0 && abandonedId == 0;
    }

    void abandon(Op op) {
        if (op.detail().started && isOneSided(op)) {
            abandonedId = lastId;
        }
    }

    void add(Op op) {
        withoutCredit.add(op);
        admitWithCredit();
    }

    void admitWithCredit() {
        for (Op op; (op = withoutCredit.first()) != null; ) {
            if (needsCredit(op.detail().kind, op.flags)) {
                if (!credit.hasHeader()) {
                    return;
                }
                credit.reserveHeader();
                op.detail().holdsCredit = true;
            }
            Chain.remove(op);
            queued.add(op);
        }
    }

    /** The operation whose frame is next, or null if there is none or it must wait. It ends those that need no frame. */
    @Nullable
    Op next(Codec codec) {
        for (Op op; (op = queued.first()) != null; ) {
            Op.Detail detail = op.detail();
            if (detail.started || detail.bypassed) {
                return op;
            }
            if (!isCarried(op, codec.traits())) {
                forget(op);
                operations.finish(op, Status.UNSUPPORTED);
            } else if (op.options.has(Options.FENCE) && (!started.isEmpty() || away > 0)) {
                return null;
            } else if (detail.kind == Frame.Kind.MESSAGE) {
                return writesAway == 0 && chooseWay(op, codec) ? op : null;
            } else if (bypass == null || detail.kind == Frame.Kind.OFFER) {
                return op;
            } else if (abandonedId != 0 || !bypass.canRun(op)) {
                return away > 0 ? null : inquiryOr(op, bypass);
            } else if (!allowsDirect()) {
                return null;
            } else {
                Chain.remove(op);
                detail.bypassed = true;
                setAway(op, true);
                bypass.run(op);
            }
        }
        return null;
    }

    private void setAway(Op op, boolean isAway) {
        if (op.detail().isAway != isAway) {
            op.detail().isAway = isAway;
            int change = isAway ? 1 : -1;
            away += change;
            writesAway += op.operation == Operation.WRITE ? change : 0;
        }
    }

    /** Takes an operation back from the bypass. With no status it was not done, and goes by frames after all. */
    void cameBack(Op op, @Nullable Status status) {
        setAway(op, false);
        if (status == Status.OK && (op.flags & Frame.DATA) != 0) {
            keepOnlyData(op);
        } else if (status != null) {
            forget(op);
            operations.finish(op, status);
            return;
        }
        Op younger = queued.first();
        while (younger != null && younger.detail().bypassed) {
            younger = Chain.after(younger);
        }
        queued.addBefore(op, younger);
    }

    /** The region's description is asked for first, so that it is known by the time that the operation completes. */
    private Op inquiryOr(Op op, Bypass way) {
        Op inquiry = way.inquiryFor(op);
        if (inquiry == null) {
            return op;
        }
        inquiry.hold(requireNonNull(op.holder()));
        queued.addBefore(inquiry, op);
        return inquiry;
    }

    private static boolean isCarried(Op op, Codec.Traits traits) {
        Frame.Kind kind = op.detail().kind;
        return kind == Frame.Kind.OFFER
                || (traits.kinds().contains(kind) && (traits.tags() || (op.flags & Frame.TAGGED) == 0));
    }

    private boolean chooseWay(Op op, Codec codec) {
        Credit.Way way = op.length <= Codec.EAGER_BYTES
                ? credit.wayFor(op.length)
                : codec.canOffer(op.flags) ? Credit.Way.OFFER : Credit.Way.EAGER;
        if (way == Credit.Way.OFFER) {
            op.detail().kind = Frame.Kind.OFFER;
            if (rdma != null) {
                rdma.open(op);
            }
        }
        return way != Credit.Way.WAIT;
    }

    /** The bytes of a write are in place, and only its remote data is left to send. */
    private static void keepOnlyData(Op op) {
        op.detail().ranges.clear();
        op.flags = Frame.DATA | confirmFlag(op.options);
    }

    long messagesSent() {
        return messagesStarted + credit.headersSpent();
    }

    long idFor(Op op) {
        return op.detail().started ? op.detail().id : lastId + 1;
    }

    /** Notes that a frame of the first operation has begun to leave. */
    void began(Op op, Frame frame) {
        Op.Detail detail = op.detail();
        if (!detail.started) {
            detail.started = true;
            detail.id = ++lastId;
            messagesStarted += detail.kind == Frame.Kind.MESSAGE || detail.kind == Frame.Kind.OFFER ? 1 : 0;
            if (detail.kind != Frame.Kind.MESSAGE || frame.has(Frame.CONFIRM)) {
                started.put(detail.id, op);
                oneSidedInFlight += isOneSided(op) ? 1 : 0;
            }
        }
        if (detail.kind == Frame.Kind.MESSAGE) {
            credit.spendBytes(op.length);
        }
        if (detail.kind != Frame.Kind.WRITE || frame.has(Frame.LAST)) {
            detail.holdsCredit = false;
            Chain.remove(op);
        }
    }

    private static boolean isOneSided(Op op) {
        return op.detail().ranges.count() > 0;
    }

    /** The started operation with this id, or null if it was aborted. */
    @Nullable
    Op find(long id) throws ProtocolException {
        if (id <= 0 || id > lastId) {
            throw new ProtocolException("the peer answered an operation that was never sent");
        }
        abandonedId = id > abandonedId ? 0 : abandonedId;
        return started.get(id);
    }

    /** Takes an operation out, wherever it is. */
    void forget(Op op) {
        if (op.isChained()) {
            Chain.remove(op);
        }
        Op.Detail detail = op.detail();
        setAway(op, false);
        if (detail.started && started.remove(detail.id) != null) {
            oneSidedInFlight -= isOneSided(op) ? 1 : 0;
        }
        if (detail.holdsCredit) {
            detail.holdsCredit = false;
            credit.refundHeader();
        }
        admitWithCredit();
    }

    /** Any operation that has not ended, oldest first among the queued. */
    void collect(Collection<Op> into) {
        into.addAll(started.values());
        queued.addTo(into);
        withoutCredit.addTo(into);
    }
}
