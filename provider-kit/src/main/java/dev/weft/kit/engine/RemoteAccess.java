package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.AtomicOp;
import dev.weft.Atomics;
import dev.weft.Operation;
import dev.weft.Status;
import dev.weft.kit.memory.AtomicMemory;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.memory.Rights;
import dev.weft.kit.memory.SharedBlock;
import dev.weft.kit.memory.Windows;
import dev.weft.kit.wire.Frame;
import dev.weft.kit.wire.Ranges;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The target's side of one connection's reads, writes and atomics. */
final class RemoteAccess {
    private final Session session;
    private final EndpointCore core;
    private final RegionTable regions;
    private final Operations operations;
    private final Loan loan;
    private final boolean sharesMemory;
    private final @Nullable RdmaRegions rdma;
    private final Cursor place = new Cursor();
    private Status writeStatus = Status.OK;
    private @Nullable Op atomicAnswer;

    RemoteAccess(Session session, Loan loan, boolean sharesMemory, @Nullable RdmaRegions rdma) {
        this.rdma = rdma;
        this.session = session;
        this.loan = loan;
        this.sharesMemory = sharesMemory;
        core = session.peer.core;
        regions = core.services.regions;
        operations = core.services.operations;
    }

    private Status check(Ranges ranges, int needed) {
        return core.allowsRemoteAccess
                ? regions.check(ranges, needed)
                : ranges.count() == 0 ? Status.OK : Status.ACCESS_DENIED;
    }

    /** Every chunk names all the ranges, so a bad one fails the write before it changes anything. */
    @Nullable
    Cursor startWrite(Frame frame) throws ProtocolException {
        long endsAt = (long) frame.position + frame.payloadBytes;
        long total = frame.ranges.totalBytes();
        if (endsAt > total || frame.has(Frame.LAST) != (endsAt == total)) {
            throw new ProtocolException("a write's payload disagrees with its ranges");
        }
        if (notifies(frame) && !loan.canHold(0)) {
            return null;
        }
        if (frame.position == 0 || writeStatus == Status.OK) {
            Status now = check(frame.ranges, Rights.WRITE);
            writeStatus = frame.position > 0 && now != Status.OK ? Status.REGION_CLOSED : now;
        }
        if (writeStatus == Status.OK) {
            regions.aim(place, frame.ranges);
            place.skip(frame.position);
        }
        return place;
    }

    private static boolean notifies(Frame frame) {
        return frame.has(Frame.LAST) && frame.has(Frame.DATA);
    }

    void revokeWrite() {
        place.clear();
        writeStatus = writeStatus == Status.OK ? Status.REGION_CLOSED : writeStatus;
    }

    void finishWrite(Frame frame) throws ProtocolException {
        place.clear();
        if (!frame.has(Frame.LAST)) {
            return;
        }
        if (writeStatus == Status.OK) {
            regions.countWrite(frame.ranges);
        }
        if (notifies(frame) && writeStatus == Status.OK) {
            loan.hold(0);
            Op notice = operations.acquire(loan, core.sends, Operation.REMOTE_WRITE, null);
            notice.peer = session.peer;
            notice.flags = Frame.DATA;
            notice.data = frame.data;
            notice.length = frame.ranges.count() == 0 ? frame.length : (int) frame.ranges.totalBytes();
            operations.finish(notice, Status.OK);
        } else if (notifies(frame)) {
            loan.pass(1, 0);
        } else if (writeStatus == Status.OK && frame.ranges.count() > 0) {
            core.tally.count(Operation.REMOTE_WRITE, true);
        }
        if (frame.has(Frame.CONFIRM) || writeStatus != Status.OK) {
            session.outbound.answer(Frame.Kind.REPLY, frame.id, writeStatus);
        }
    }

    /** The bytes are taken from the region as they are sent. */
    void read(Frame frame) throws ProtocolException {
        if (core.isClosing()) {
            return; // A steady reader would put the goodbye off for ever. The goodbye fails this read.
        }
        Op result = operations.acquire(Frame.Kind.RESULT, frame.id, check(frame.ranges, Rights.READ));
        if (result.status == Status.OK) {
            result.detail().ranges.set(frame.ranges);
            regions.aim(result.cursor(), frame.ranges);
        }
        session.outbound.answer(result);
    }

    Cursor startAtomic(Frame frame) throws ProtocolException {
        int length = frame.ranges.count() == 1 ? frame.ranges.length(0) : -1;
        if (length < 0
                || length > Atomics.MAX_BYTES
                || length % frame.dataType.bytes() != 0
                || frame.payloadBytes != AtomicMemory.inputBytes(frame.atomicOp, length)
                || !frame.atomicOp.appliesTo(frame.dataType)) {
            throw new ProtocolException("an atomic's operands disagree with its operation and range");
        }
        atomicAnswer =
                operations.acquire(frame.has(Frame.FETCH) ? Frame.Kind.RESULT : Frame.Kind.REPLY, frame.id, Status.OK);
        place.set(operations.stage(atomicAnswer, Math.max(frame.payloadBytes, length)), 0, frame.payloadBytes);
        return place;
    }

    void finishAtomic(Frame frame) throws ProtocolException {
        Op answer = requireNonNull(atomicAnswer);
        atomicAnswer = null;
        place.clear();
        answer.status = apply(frame, requireNonNull(answer.detail().staging));
        if (answer.status == Status.OK && frame.has(Frame.FETCH)) {
            answer.cursor().set(requireNonNull(answer.detail().staging), 0, frame.ranges.length(0));
        }
        session.outbound.answer(answer);
    }

    private Status apply(Frame frame, ByteBuffer values) {
        Ranges range = frame.ranges;
        Status status = check(range, Rights.neededBy(frame.atomicOp, frame.has(Frame.FETCH)));
        if (status != Status.OK) {
            return status;
        }
        Windows memory = regions.memory(range.key(0));
        if (!AtomicMemory.isAligned(memory, range.offset(0), range.length(0), frame.dataType)) {
            return Status.MISALIGNED;
        }
        AtomicMemory.apply(memory, range.offset(0), range.length(0), frame.atomicOp, frame.dataType, values);
        if (frame.atomicOp != AtomicOp.READ) {
            regions.countWrite(range);
            core.tally.count(Operation.REMOTE_WRITE, true);
        }
        return Status.OK;
    }

    /** Tells a peer that knows a region's key how to reach it without frames. Writes that must be counted cannot. */
    void describe(Frame frame) throws ProtocolException {
        Op result = operations.acquire(Frame.Kind.RESULT, frame.id, Status.UNSUPPORTED);
        RegionTable.Entry region = frame.ranges.count() == 1 ? regions.find(frame.ranges.key(0)) : null;
        if (region != null && core.allowsRemoteAccess && !core.tally.counts(Operation.REMOTE_WRITE)) {
            ByteBuffer description = operations.stage(result, SharedBlock.MAX_DESCRIPTION_BYTES);
            SharedBlock block = sharesMemory ? region.allocation().shared() : null;
            int length = block != null
                    ? block.describe(description)
                    : rdma == null
                            ? 0
                            : rdma.describe(frame.ranges.key(0), region, frame.ranges.offset(0), description);
            result.cursor().set(description, 0, length);
            result.status = length > 0 ? Status.OK : Status.UNSUPPORTED;
        }
        session.outbound.answer(result);
    }

    /** One of our regions has closed. */
    void closed(long key) {
        if (rdma != null) {
            rdma.closed(key);
        }
    }

    /** One of the peer's regions has closed. */
    void revoked(long key) {
        if (rdma != null) {
            rdma.revoked(key);
        }
    }

    void close() {
        place.clear();
        if (atomicAnswer != null) {
            operations.finish(atomicAnswer, Status.CANCELLED);
            atomicAnswer = null;
        }
    }
}
