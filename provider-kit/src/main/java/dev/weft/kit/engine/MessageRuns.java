package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Operation;
import dev.weft.Status;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Codec;
import java.nio.ByteBuffer;

/**
 * Delivers the messages that most programs live on: whole, plain, and awaited by a receive of one buffer that is long
 * enough. Messages in a row with one first word, whose receives stand in line in their order, are a run. It is decoded
 * once, and moves to the completion queue in one step. Whatever this declines goes the long way, through {@link
 * Deliveries}.
 */
final class MessageRuns {
    long delivered;
    private final Codec.PlainMessages wire;
    private final RemotePeer peer;
    private final Loan loan;
    private final Inbox inbox;

    MessageRuns(Codec.PlainMessages wire, RemotePeer peer, Loan loan) {
        this.wire = wire;
        this.peer = peer;
        this.loan = loan;
        inbox = peer.core.inbox;
    }

    /** Delivers a run from the start of these bytes, and returns how many it took. */
    int deliver(ByteBuffer in, int offset, int length) {
        if (length < Long.BYTES) {
            return 0;
        }
        long word = in.getLong(offset);
        int frameBytes = wire.frameBytes(word);
        return frameBytes > length ? 0 : frameBytes * deliverRun(in, offset, word, frameBytes, length / frameBytes);
    }

    /** Delivers a run of messages that are each one of these frames, and returns how many. */
    int deliver(ByteBuffer in, int offset, int length, int strideBytes, int count) {
        if (length < Long.BYTES) {
            return 0;
        }
        long word = in.getLong(offset);
        return wire.frameBytes(word) == length ? deliverRun(in, offset, word, strideBytes, count) : 0;
    }

    private int deliverRun(ByteBuffer in, int offset, long word, int strideBytes, int limit) {
        int flags = wire.flags(word);
        int length = wire.length(word);
        int headerBytes = wire.headerBytes(word);
        ReceiveLine posted = inbox.posted(flags);
        long tag = wire.tag(word, in, offset);
        Op first = posted.find(tag, peer.number);
        if (first == null || first.hasDetail || first.length < length) {
            return 0;
        }
        int most = Math.min(limit, posted.countInTurn());
        if (!copy(in, offset + headerBytes, first, length)) {
            inbox.abort(first, Status.BAD_BUFFER, null);
            return 0;
        }
        first.matchWhole(peer, flags, tag, wire.data(word, in, offset), length);
        int count = most == 1 ? 1 : deliverOthers(posted, in, offset, word, strideBytes, most);
        inbox.account.completions.add(first, count == 1 ? first : posted.at(count - 1), count);
        posted.remove(first, count);
        loan.pass(count, count * Loan.byteCost(length));
        delivered += count;
        peer.tally.countDone(Operation.RECEIVE, count);
        return count;
    }

    // The loop calls only methods that are too small to be compiled apart from it, which would cost a third more.
    private int deliverOthers(ReceiveLine posted, ByteBuffer in, int offset, long word, int strideBytes, int most) {
        int flags = wire.flags(word);
        int length = wire.length(word);
        int headerBytes = wire.headerBytes(word);
        int at = offset;
        Op previous = posted.at(0);
        int count = 1;
        for (; count < most; count++) {
            at += strideBytes;
            Op next = posted.at(count);
            long tag = wire.tag(word, in, at);
            if (in.getLong(at) != word || !next.takes(tag, peer.number) || next.length < length) {
                break;
            }
            previous.nextNumber = next.number;
            previous = next;
            long data = wire.data(word, in, at);
            if (!copy(in, at + headerBytes, next, length)) {
                break;
            }
            next.matchWhole(peer, flags, tag, data, length);
        }
        return count;
    }

    private static boolean copy(ByteBuffer in, int at, Op receive, int length) {
        try {
            Cursor.copyIn(in, at, requireNonNull(receive.buffer), receive.offset, length);
            return true;
        } catch (IllegalStateException | WrongThreadException arenaIsOutOfReach) {
            return false;
        }
    }
}
