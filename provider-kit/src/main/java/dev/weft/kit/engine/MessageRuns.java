package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Operation;
import dev.weft.kit.link.Link;
import dev.weft.kit.match.PostedReceives;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Codec;
import java.nio.ByteBuffer;

/**
 * Delivers the messages that most programs live on: whole, plain, and awaited by a receive of one buffer that is long
 * enough. Messages in a row with one tag and length are a run, which is decoded once, and moves from the posted receives
 * to the completion queue in one step. Whatever this declines goes the long way, through {@link Deliveries}.
 */
final class MessageRuns {
    private final Codec.PlainMessages wire;
    private final RemotePeer peer;
    private final Loan loan;
    private final Inbox inbox;

    /** The span that is being read. */
    private int span;

    MessageRuns(Codec.PlainMessages wire, RemotePeer peer, Loan loan) {
        this.wire = wire;
        this.peer = peer;
        this.loan = loan;
        inbox = peer.core.inbox;
    }

    /** Delivers from the spans, as {@link Link.Reader#readAll} has them. Returns the first that it did not finish. */
    int deliver(ByteBuffer in, int[] spans, int from, int count) {
        span = from;
        boolean delivered = true;
        while (delivered && span < count) {
            delivered = deliverRun(in, spans, count);
        }
        return span;
    }

    private boolean deliverRun(ByteBuffer in, int[] spans, int count) {
        int at = spans[2 * span];
        int available = spans[2 * span + 1] - at;
        if (available < Long.BYTES) {
            return false;
        }
        long word = in.getLong(at);
        int headerBytes = wire.headerBytes(word);
        int length = wire.length(word);
        if (length < 0 || length > available - headerBytes) {
            return false;
        }
        int flags = wire.flags(word);
        long tag = wire.tag(word, in, at);
        PostedReceives<Op> posted = inbox.posted(flags);
        Op first = posted.find(tag, peer.number);
        if (first == null || !takesWhole(first, length)) {
            return false;
        }
        Op lastPosted = posted.lastInLine(first);
        Op receive = first;
        int frameBytes = headerBytes + length;
        int messages = 0;
        int place = 2 * span;
        while (true) {
            receive.match(peer, flags, tag, wire.data(word, in, at), length);
            receive.letGo();
            receive.leave();
            Cursor.copy(in, at + headerBytes, requireNonNull(receive.buffer), receive.offset, length);
            messages++;
            at += frameBytes;
            if (at == spans[place + 1]) {
                place += 2;
                if (place == 2 * count) {
                    break;
                }
                at = spans[place];
            }
            if (receive == lastPosted
                    || spans[place + 1] - at < frameBytes
                    || in.getLong(at) != word
                    || wire.tag(word, in, at) != tag
                    || !takesWhole(requireNonNull(receive.next()), length)) {
                spans[place] = at;
                break;
            }
            receive = requireNonNull(receive.next());
        }
        span = place / 2;
        posted.remove(first, receive);
        inbox.account.completions.add(first, receive, messages);
        loan.pass(messages, messages * Loan.byteCost(length));
        peer.tally.countDone(Operation.RECEIVE, messages);
        return true;
    }

    private static boolean takesWhole(Op receive, int length) {
        return !receive.hasDetail && receive.length >= length;
    }
}
