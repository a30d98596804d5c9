package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Event;
import dev.weft.FabricException;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Status;
import dev.weft.kit.memory.StagingBuffers;
import dev.weft.kit.wire.Frame;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A domain's operation records: it hands them out, ends them, and takes them back. */
final class Operations {
    final StagingBuffers staging = new StagingBuffers();
    private final ContextIndex contexts = new ContextIndex();
    private Op[] all = new Op[0];
    private int allCount;
    private int spareNumber;
    private int spareCount;
    private long posted;

    /** A record that counts against the account, which must have room. */
    Op acquire(Account account, Operation operation, @Nullable Object context) {
        account.take();
        return record(account, operation, context);
    }

    /** A record for a completion that a peer causes. Reading it releases a header that the caller has the loan hold. */
    Op acquire(Loan loan, Account account, Operation operation, @Nullable Object context) {
        Op op = record(account, operation, context);
        op.detail().loan = loan;
        return op;
    }

    /** A record for a frame of the engine's own. */
    Op acquire(Frame.Kind kind, long id, Status status) {
        Op op = record(null, Operation.SEND, null);
        op.detail().kind = kind;
        op.detail().id = id;
        op.status = status;
        return op;
    }

    Op record(@Nullable Account account, Operation operation, @Nullable Object context) {
        Op op = takeSpare();
        op.start(account, operation, context, posted++);
        return op;
    }

    /** Starts another use of a record that has kept its place, and with it its account and operation. */
    void reuse(Op op) {
        op.isInUse = true;
        op.sequence = posted++;
    }

    private Op takeSpare() {
        if (spareCount == 0) {
            return create();
        }
        Op op = all[spareNumber];
        spareNumber = op.nextNumber;
        spareCount--;
        return op;
    }

    private Op create() {
        if (allCount == all.length) {
            all = Arrays.copyOf(all, 2 * allCount + 1);
        }
        Op fresh = new Op(allCount);
        all[allCount++] = fresh;
        return fresh;
    }

    Op at(int number) {
        return all[number];
    }

    private List<Op> all() {
        return Arrays.asList(all).subList(0, allCount);
    }

    /** Gives the record a staging buffer, which it keeps until it ends. */
    ByteBuffer stage(Op op, int bytes) {
        ByteBuffer buffer = staging.take(bytes);
        op.detail().staging = buffer;
        return buffer;
    }

    /** Replaces an outgoing operation's bytes with one copy of them. */
    void stagePayload(Op op) {
        ByteBuffer copy = stage(op, op.length);
        op.cursor().drain(copy, 0, op.length);
        op.replaceBuffers(copy);
    }

    void finish(Op op, Status status) {
        finish(op, status, null);
    }

    /** Ends an operation that nothing holds any more. */
    void finish(Op op, Status status, @Nullable FabricException cause) {
        op.letGo();
        if (op.hasDetail || status != Status.OK) {
            finishInDetail(op, status, cause);
        } else {
            Account account = requireNonNull(op.account);
            count(op, account);
            account.completions.add(op);
        }
    }

    private void finishInDetail(Op op, Status status, @Nullable FabricException cause) {
        Op.Detail detail = op.detail();
        op.status = status;
        detail.cause = cause;
        if (status != Status.OK && status != Status.TRUNCATED) {
            op.length = 0;
        }
        if (detail.opening != null) {
            detail.opening.close();
            detail.opening = null;
        }
        if (detail.staging != null) {
            staging.giveBack(detail.staging);
            detail.staging = null;
        }
        Account account = op.account;
        if (account == null) {
            recycle(op);
            return;
        }
        count(op, account);
        account.failures += status == Status.OK || status == Status.CANCELLED ? 0 : 1;
        if (op.options.has(Options.INJECT) || (op.options.has(Options.QUIET) && status == Status.OK)) {
            reportLostInject(op);
            account.release();
            recycle(op);
            return;
        }
        account.completions.add(op);
        Op whole = detail.multiReceive;
        if (whole != null && --whole.detail().openMessages == 0 && whole.holder() == null) {
            finish(whole, whole.status, whole.detail().cause);
        }
    }

    // The end of a connection, which comes with a cause, has one event of its own.
    private static void reportLostInject(Op op) {
        if (op.status != Status.OK && op.detail().cause == null) {
            RemotePeer peer = requireNonNull(op.otherEnd());
            peer.core.events.add(new Event.InjectFailed(peer, op.status));
        }
    }

    private static void count(Op op, Account account) {
        RemotePeer peer = op.otherEnd();
        (peer == null ? account.tally : peer.tally).count(op.operation, op.status == Status.OK);
    }

    /** Gives back the room that a completion took, now that it is being read. */
    void release(Op op) {
        Loan loan = op.hasDetail ? op.detail().loan : null;
        if (loan == null) {
            requireNonNull(op.account).release();
        } else {
            loan.release(0);
        }
    }

    void recycle(Op op) {
        op.clear();
        if (!op.hasPlace) {
            op.nextNumber = spareNumber;
            spareNumber = op.number;
            spareCount++;
        }
    }

    /** Keeps spare records from holding on to what has been closed. */
    void scrub() {
        for (int i = 0, number = spareNumber; i < spareCount; i++, number = all[number].nextNumber) {
            all[number].scrub();
        }
    }

    /** Cancels the oldest of the chosen operations that has this context and has not started. */
    boolean cancel(Object context, Predicate<Op> chosen) {
        Op oldest = contexts.findOldest(
                all(),
                context,
                op -> op.holder() != null
                        && chosen.test(op)
                        && requireNonNull(op.holder()).canCancel(op));
        if (oldest != null) {
            requireNonNull(oldest.holder()).abort(oldest, Status.CANCELLED, null);
        }
        return oldest != null;
    }

    /** Ends the chosen unfinished operations, oldest first. */
    void abort(Predicate<Op> chosen, Status status, @Nullable FabricException cause) {
        Predicate<Op> due = op -> op.holder() != null && chosen.test(op);
        // Ending one operation can end others, so each is looked at again when its turn comes.
        for (Op op : all().stream()
                .filter(due)
                .sorted(Comparator.comparingLong(each -> each.sequence))
                .toList()) {
            if (due.test(op)) {
                requireNonNull(op.holder()).abort(op, status, cause);
            }
        }
    }
}
