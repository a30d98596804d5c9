package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.FabricException;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Status;
import dev.weft.kit.link.RawConnection;
import dev.weft.kit.match.Chain;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A raw connection's sends, reads, writes, atomics and flushes: those that wait their turn, and those in the fabric. */
final class RawSends implements Op.Holder {
    private final RawSession session;
    private final Operations operations;
    private final RawView view = new RawView();
    private final Chain<Op> waiting = new Chain<>();
    private final Chain<Op> posted = new Chain<>();
    private int injects;

    long messages;
    long bytesOut;
    long bytesFetched;

    RawSends(RawSession session, Operations operations) {
        this.session = session;
        this.operations = operations;
    }

    void add(Op op) {
        Status status = RawView.check(op);
        if (status != Status.OK) {
            operations.finish(op, status);
            return;
        }
        op.hold(this);
        waiting.add(op);
        injects += op.options.has(Options.INJECT) ? 1 : 0;
    }

    /** Posts what it can, and returns whether there was any. */
    boolean advance(RawConnection connection) {
        boolean worked = false;
        for (Op op; (op = waiting.first()) != null && (posted.isEmpty() || !op.options.has(Options.FENCE)); ) {
            try {
                if (!connection.post(view.of(op))) {
                    break;
                }
                Chain.remove(op);
                posted.add(op);
                messages += op.operation == Operation.SEND ? 1 : 0;
                bytesOut += op.operation == Operation.READ ? 0 : op.length;
            } catch (IOException e) {
                FabricException cause = new FabricException(Reasons.of(e), e);
                finish(op, Status.UNSUPPORTED, op.ownCause(cause));
            } catch (IllegalStateException | WrongThreadException arenaIsOutOfReach) {
                session.breakFor(op, Status.BAD_BUFFER, null); // The post may be half made.
            }
            worked = true;
        }
        return worked;
    }

    @Nullable
    Op oldestPosted() {
        return posted.first();
    }

    void done(@Nullable ByteBuffer fetched, int offset) {
        Op op = requireNonNull(posted.first());
        bytesFetched += op.operation == Operation.READ ? op.length : 0;
        Status status = Status.OK;
        if (op.operation == Operation.ATOMIC) {
            requireNonNull(op.detail().staging)
                    .putLong(0, requireNonNull(fetched).getLong(offset));
            status = AtomicValues.handOverResults(op);
        } else if (fetched != null) {
            status = op.fill(fetched, offset);
        }
        finish(op, status, null);
    }

    /** Whether an inject has yet to be done. No completion tells its user to wait, so a close does. */
    boolean owesInjects() {
        return injects > 0;
    }

    void finish(Op op, Status status, @Nullable FabricException cause) {
        Chain.remove(op);
        if (op.options.has(Options.INJECT) && --injects == 0) {
            session.peer.core.services.loop.goalsChanged();
        }
        operations.finish(op, status, cause);
    }

    @Override
    public boolean canCancel(Op op) {
        return waiting.contains(op);
    }

    @Override
    public void abort(Op op, Status status, @Nullable FabricException cause) {
        if (canCancel(op)) {
            finish(op, status, cause);
            session.ready();
        } else {
            session.breakFor(op, status, cause);
        }
    }

    void end(Ending why) {
        for (Op op; (op = posted.isEmpty() ? waiting.first() : posted.first()) != null; ) {
            finish(op, why.status(), why.cause());
        }
    }
}
