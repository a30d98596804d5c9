package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.FabricException;
import dev.weft.Operation;
import dev.weft.Settings;
import dev.weft.Status;
import dev.weft.TaggedReceiver;
import dev.weft.kit.match.PostedReceives;
import dev.weft.kit.match.UnexpectedMessages;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Frame;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A receive queue: where receives and messages meet, whichever comes first. */
final class Inbox implements Op.Holder {
    final Account account;
    final Budget budget;
    long heldMessages;
    long heldBytes;
    private final Operations operations;
    private final ReceiveLine postedPlain;
    private final ReceiveLine postedTagged;
    private final UnexpectedMessages<Arrival> unexpectedPlain = new UnexpectedMessages<>();
    private final UnexpectedMessages<Arrival> unexpectedTagged = new UnexpectedMessages<>();
    private final ArrayDeque<Arrival> spare = new ArrayDeque<>(0);

    Inbox(Operations operations, Completions completions, Tally tally, Settings settings) {
        this.operations = operations;
        account = new Account(completions, tally, settings.get(Settings.RECEIVE_LIMIT));
        budget = new Budget(settings.get(Settings.UNEXPECTED_HEADERS), settings.get(Settings.UNEXPECTED_BYTES));
        postedPlain = new ReceiveLine(operations, account, this);
        postedTagged = new ReceiveLine(operations, account, this);
    }

    ReceiveLine posted(int flags) {
        return (flags & Frame.TAGGED) == 0 ? postedPlain : postedTagged;
    }

    UnexpectedMessages<Arrival> unexpected(int flags) {
        return (flags & Frame.TAGGED) == 0 ? unexpectedPlain : unexpectedTagged;
    }

    static long number(@Nullable RemotePeer source) {
        return source == null ? PostedReceives.ANY_SOURCE : source.number;
    }

    /** Posts a receive, whose flags say whether it is tagged and whose peer is its source, if it has one. */
    void post(Op receive, long tag, long ignore) {
        RemotePeer source = receive.peer;
        Arrival waiting = unexpected(receive.flags).find(tag, ignore, number(source));
        if (waiting != null && receive.operation == Operation.RECEIVE) {
            unexpected(waiting.flags).remove(waiting.entry);
            deliver(waiting, receive);
            return;
        }
        receive.hold(this);
        posted(receive.flags).add(receive, tag, ignore, number(source));
        if (waiting != null && !fillWithWaiting(receive)) {
            return;
        }
        waits(receive);
    }

    /** Follows the adding of a receive that no waiting message matched. */
    void waits(Op receive) {
        if (receive.peer != null) {
            receive.peer.core.expect(receive);
        }
        budget.resumeStalled();
    }

    /** Returns whether the multi-receive still has room. */
    private boolean fillWithWaiting(Op multi) {
        long source = number(multi.peer);
        for (Arrival waiting; multi.holder() == this && (waiting = unexpectedPlain.find(0, 0, source)) != null; ) {
            Op part = carve(multi, waiting.length, waiting.loan(), true);
            if (part != null) {
                unexpectedPlain.remove(waiting.entry);
                deliver(waiting, part);
            }
        }
        return multi.holder() != null;
    }

    /** Takes the receive for a message that starts to arrive, if one is posted, and accounts for its credit. */
    @Nullable
    Op match(Frame frame, int length, RemotePeer source, Loan loan) {
        Op receive = match(frame.flags, frame.tag, source.number, length, loan, false);
        if (receive != null) {
            receive.match(source, frame.flags, frame.tag, frame.data, length);
            // A part of a multi-receive has taken the header credit already.
            int headerCost = receive.hasDetail && receive.detail().loan != null ? 0 : 1;
            loan.pass(headerCost, frame.kind == Frame.Kind.OFFER ? 0 : Loan.byteCost(length));
        }
        return receive;
    }

    // A multi-receive makes a completion that no post accounts for, so the message needs credit, unless it is held.
    private @Nullable Op match(int flags, long tag, long source, int length, Loan loan, boolean held) {
        ReceiveLine posted = posted(flags);
        Op receive = posted.find(tag, source);
        if (receive != null && receive.operation == Operation.RECEIVE) {
            posted.remove(receive, 1);
            return receive;
        }
        if (receive == null || !(held || loan.canHold(0))) {
            return null;
        }
        Op part = carve(receive, length, loan, held);
        return part != null ? part : match(flags, tag, source, length, loan, held);
    }

    /** The next part of a multi-receive's buffer, as a receive of its own; null if it was handed back instead. */
    private @Nullable Op carve(Op multi, int length, Loan loan, boolean held) {
        Cursor free = multi.cursor();
        if (length > free.remaining() && multi.length > 0) {
            abort(multi, Status.OK, null);
            return null;
        }
        int bytes = Math.min(length, free.remaining());
        Op part = operations.acquire(loan, account, Operation.RECEIVE, multi.context);
        if (held) {
            loan.holdAgain();
        } else {
            loan.hold(0);
        }
        part.setBuffer(free.buffer(), free.offset(), bytes);
        part.detail().multiReceive = multi;
        free.advance(bytes);
        multi.length += bytes;
        multi.detail().openMessages++;
        if (free.remaining() < Math.max(multi.detail().minFreeBytes, 1)) {
            abort(multi, Status.OK, null);
        }
        return part;
    }

    /** A record for a message that is to be kept, whose credit the loan now holds. */
    Arrival hold(Frame frame, int length, RemotePeer source, Loan loan, @Nullable Deliveries origin) {
        Arrival arrival = spare.isEmpty() ? new Arrival() : spare.pop();
        arrival.source = source;
        arrival.loan = loan;
        arrival.origin = origin;
        arrival.flags = frame.flags;
        arrival.tag = frame.tag;
        arrival.data = frame.data;
        arrival.length = length;
        arrival.offerId = frame.id;
        arrival.place = frame.kind == Frame.Kind.OFFER ? Framing.placeOf(frame) : null;
        arrival.payload = frame.kind == Frame.Kind.OFFER ? null : operations.staging.take(length);
        loan.hold(byteCost(arrival));
        countHeld(arrival, 1);
        return arrival;
    }

    private void countHeld(Arrival arrival, long change) {
        heldMessages += change;
        heldBytes += arrival.payload == null ? 0 : change * arrival.length;
    }

    private static int byteCost(Arrival arrival) {
        return arrival.payload == null ? 0 : Loan.byteCost(arrival.length);
    }

    /** Files a message that has fully arrived, unless a receive was posted while it did. */
    void arrived(Arrival arrival) {
        long source = arrival.source().number;
        Op receive = match(arrival.flags, arrival.tag, source, arrival.length, arrival.loan(), true);
        if (receive == null) {
            unexpected(arrival.flags).add(arrival.entry, arrival.tag, source);
        } else {
            deliver(arrival, receive);
        }
    }

    @Nullable
    Arrival peek(@Nullable RemotePeer source, long tag, long ignore) {
        return unexpectedTagged.find(tag, ignore, number(source));
    }

    void claim(Arrival arrival) {
        unexpectedTagged.remove(arrival.entry);
        arrival.claimed = true;
    }

    /** Gives a message that is not filed to a receive, or with none, drops it. */
    void deliver(Arrival arrival, @Nullable Op receive) {
        if (receive != null) {
            receive.match(arrival.source(), arrival.flags, arrival.tag, arrival.data, arrival.length);
        }
        if (arrival.payload == null) {
            requireNonNull(arrival.origin).pull(arrival.offerId, receive, arrival.place);
        } else if (receive != null) {
            operations.finish(receive, receive.fill(arrival.payload, 0));
        }
        release(arrival);
    }

    /** Forgets an offer whose sender has gone. A claimed one stays, and fails its receive. */
    void withdraw(Arrival offer) {
        if (!offer.claimed) {
            unexpected(offer.flags).remove(offer.entry);
            release(offer);
        }
    }

    void release(Arrival arrival) {
        countHeld(arrival, -1);
        arrival.loan().release(byteCost(arrival));
        if (arrival.payload != null) {
            operations.staging.giveBack(arrival.payload);
        }
        arrival.payload = null;
        arrival.origin = null;
        arrival.source = null;
        arrival.loan = null;
        arrival.claimed = false;
        spare.push(arrival);
    }

    @Override
    public boolean canCancel(Op receive) {
        return true;
    }

    @Override
    public void abort(Op receive, Status status, @Nullable FabricException cause) {
        posted(receive.flags).remove(receive, 1);
        if (receive.operation == Operation.MULTI_RECEIVE && receive.detail().openMessages > 0) {
            // The last message that is still arriving hands the buffer back.
            receive.letGo();
            receive.status = status;
            receive.detail().cause = cause;
        } else {
            operations.finish(receive, status, cause);
        }
    }

    /** Cancels the receives, and frees the messages. */
    void close() {
        if (account.isUsed()) {
            operations.abort(op -> op.account == account, Status.CANCELLED, null);
        }
        for (UnexpectedMessages<Arrival> messages : List.of(unexpectedPlain, unexpectedTagged)) {
            for (Arrival left; (left = messages.find(0, TaggedReceiver.ANY_TAG, PostedReceives.ANY_SOURCE)) != null; ) {
                withdraw(left);
            }
        }
        spare.clear();
        postedPlain.close();
        postedTagged.close();
    }
}
