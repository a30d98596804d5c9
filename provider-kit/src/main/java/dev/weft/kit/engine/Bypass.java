package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Options;
import dev.weft.Status;
import dev.weft.kit.memory.SharedBlock;
import dev.weft.kit.wire.Frame;
import dev.weft.kit.wire.Ranges;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * A way to a peer's regions that needs no frames. The first operation on a key goes by frames, beside a request for the
 * region's description. So does any that would fail, so that the target gives the verdict.
 */
abstract class Bypass {
    static final int MAX_REMEMBERED_KEYS = 4096;

    private final Operations operations;
    private final LongHashSet asked = new LongHashSet();

    Bypass(Operations operations) {
        this.operations = operations;
    }

    /** Names the part of a region that one description covers. */
    abstract long partOf(Ranges range);

    abstract boolean knows(Ranges range);

    /** Takes the answer to an inquiry, and returns whether it could use it. */
    abstract boolean learn(Ranges range, ByteBuffer description, int length) throws ProtocolException;

    /** Whether it can do an operation on one range. */
    abstract boolean allows(Op op, Ranges range);

    /** Does an operation that it {@link #canRun}, and tells {@link Requests#cameBack}, now or later. */
    abstract void run(Op op);

    /** A fenced operation goes by frames, so that it follows the sends before it. */
    final boolean canRun(Op op) {
        Ranges ranges = op.detail().ranges;
        return ranges.count() == 1 && !op.options.has(Options.FENCE) && allows(op, ranges);
    }

    /** The request that describes the operation's region, or null if there is no need for one. */
    final @Nullable Op inquiryFor(Op op) {
        Ranges ranges = op.detail().ranges;
        if (ranges.count() != 1 || op.account == null || knows(ranges)) {
            return null;
        }
        if (asked.size() > MAX_REMEMBERED_KEYS) {
            asked.clear();
        }
        if (!asked.add(partOf(ranges))) {
            return null;
        }
        Op inquiry = operations.acquire(Frame.Kind.MAP, 0, Status.OK);
        inquiry.detail().ranges.add(ranges.key(0), ranges.offset(0), 0);
        int bytes = SharedBlock.MAX_DESCRIPTION_BYTES;
        inquiry.cursor().set(operations.stage(inquiry, bytes), 0, bytes);
        return inquiry;
    }

    final void answered(Op inquiry) throws ProtocolException {
        Op.Detail detail = inquiry.detail();
        if (learn(
                detail.ranges, requireNonNull(detail.staging), inquiry.cursor().offset())) {
            asked.remove(partOf(detail.ranges));
        }
    }
}
