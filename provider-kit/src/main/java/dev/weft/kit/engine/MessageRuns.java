package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Operation;
import dev.weft.kit.link.Link;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Codec;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Delivers the messages that most programs live on: whole, plain, and awaited by a receive of one buffer that is long
 * enough. Messages that follow each other with one tag are a run, which moves from the posted receives to the completion
 * queue in one step. Whatever this declines goes the long way, through {@link Deliveries}.
 */
final class MessageRuns {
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

    /** Delivers from the spans, as {@link Link.Reader#readAll} has them. Returns the first that it did not finish. */
    int deliver(ByteBuffer in, int[] spans, int from, int count) {
        int span = from;
        int at = spans[2 * span];
        int end = spans[2 * span + 1];
        Op first = null;
        Op last = null;
        int messages = 0;
        int byteCost = 0;
        while (end - at >= Long.BYTES) {
            long word = in.getLong(at);
            int headerBytes = wire.headerBytes(word);
            int length = wire.length(word);
            if (length < 0 || length > end - at - headerBytes) {
                break;
            }
            int flags = wire.flags(word);
            long tag = wire.tag(word, in, at);
            Op receive = last != null && last.tag == tag && last.flags == flags
                    ? inbox.posted(flags).findNext(last)
                    : null;
            if (receive == null) {
                finishRun(first, last, messages, byteCost);
                first = receive = inbox.posted(flags).find(tag, peer.number);
                last = null;
                messages = 0;
                byteCost = 0;
            }
            if (receive == null || receive.hasDetail || receive.length < length) {
                break;
            }
            Cursor.copy(in, at + headerBytes, requireNonNull(receive.buffer), receive.offset, length);
            receive.match(peer, flags, tag, wire.data(word, in, at), length);
            receive.letGo();
            receive.leave();
            last = receive;
            messages++;
            byteCost += Loan.byteCost(length);
            at += headerBytes + length;
            if (at == end) {
                if (++span == count) {
                    break;
                }
                at = spans[2 * span];
                end = spans[2 * span + 1];
            }
        }
        finishRun(first, last, messages, byteCost);
        if (span < count) {
            spans[2 * span] = at;
        }
        return span;
    }

    private void finishRun(@Nullable Op first, @Nullable Op last, int messages, int byteCost) {
        if (first != null && last != null) {
            inbox.posted(first.flags).remove(first, last);
            inbox.account.completions.add(first, last, messages);
            loan.pass(messages, byteCost);
            peer.tally.countDone(Operation.RECEIVE, messages);
        }
    }
}
