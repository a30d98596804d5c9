package dev.weft.verbs;

import static java.util.Objects.requireNonNull;

import dev.weft.kit.link.Link;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A link's send queue. Frames are gathered in bounce buffers, and the buffers are posted in chains. */
final class RcOutput {
    /** A long payload is posted in chains of this many, so that the device works while the rest is copied. */
    private static final int CHAIN = 4;

    private static final int MAX_UNSIGNALLED = 16;

    private final RcLink link;
    private final Qp qp;
    private final RcPool pool;
    private final RcCredits credits;
    private final BounceBuffers bounce;
    private final SendChain chain;

    /** The buffer of each request that has not completed, by its number. */
    private final Slots.@Nullable Slot[] inFlight;

    private Slots.@Nullable Slot open;
    private int messageBytes;
    private int heldSlots;
    private long added;
    private long posted;
    private long signalled;
    private long completed;
    private long probed;

    RcOutput(RcLink link, Context context, Qp qp, RcPool pool, RcCredits credits, BounceBuffers bounce) {
        this.link = link;
        this.qp = qp;
        this.pool = pool;
        this.credits = credits;
        this.bounce = bounce;
        chain = new SendChain(context, CHAIN + 2);
        inFlight = new Slots.Slot[qp.sendDepth];
    }

    /** Allows messages of up to this size. */
    void open(int sizeBytes) {
        messageBytes = sizeBytes;
    }

    int maxFrameBytes() {
        return messageBytes - RcCredits.HEADER_BYTES;
    }

    long messagesSent() {
        return added;
    }

    int claim(int bytes) throws IOException {
        if (open != null && open.end + bytes > messageBytes) {
            seal();
            if (chain.size() >= CHAIN) {
                post();
            }
        }
        if (open == null && !tryToOpen()) {
            post();
            pool.poll();
            if (!tryToOpen()) {
                return Link.FULL;
            }
        }
        return requireNonNull(open).end;
    }

    private boolean tryToOpen() {
        open = credits.canSend() ? takeSlot() : null;
        return open != null;
    }

    // One place in the queue is kept for a probe.
    private Slots.@Nullable Slot takeSlot() {
        Slots.Slot slot = added - completed < inFlight.length - 2 ? bounce.take(link, heldSlots) : null;
        if (slot != null) {
            heldSlots++;
            slot.end = RcCredits.HEADER_BYTES;
        }
        return slot;
    }

    ByteBuffer buffer() {
        return requireNonNull(open).bytes;
    }

    void commit(int bytes) {
        requireNonNull(open).end += bytes;
    }

    private void seal() {
        add(requireNonNull(open), false);
        open = null;
    }

    private void add(Slots.Slot slot, boolean update) {
        slot.bytes.putLong(0, credits.send(update));
        boolean inline = slot.end <= qp.inlineBytes;
        inFlight[(int) (added % inFlight.length)] = slot;
        chain.add(~added++, Abi.IBV_WR_SEND, slot.address, slot.end, slot.lkey, inline ? Abi.IBV_SEND_INLINE : 0);
        // Software iWARP leaves an unsignalled request's pages with TCP, even after a later request has completed.
        if (!inline && chain.context.port.isIwarp()) {
            chain.signal();
            signalled = added;
        }
    }

    /** Posts all that was committed, or else an update if one is due. */
    void flush() throws IOException {
        if (open != null) {
            seal();
        } else if (credits.isUpdateDue()) {
            Slots.Slot slot = takeSlot();
            if (slot != null) {
                add(slot, true);
            }
        }
        post();
    }

    private void post() throws IOException {
        if (posted == added) {
            return;
        }
        boolean holdsBuffers = false;
        for (long i = posted; i < added; i++) {
            holdsBuffers |= !isInline(i);
        }
        if (holdsBuffers || added - signalled >= Math.min(MAX_UNSIGNALLED, inFlight.length / 2)) {
            chain.signal();
            signalled = added;
        }
        pool.postSpent();
        chain.post(qp);
        for (; posted < added; posted++) {
            if (isInline(posted)) {
                release(posted);
            }
        }
    }

    private boolean isInline(long request) {
        Slots.Slot slot = inFlight[(int) (request % inFlight.length)];
        return slot != null && slot.end <= qp.inlineBytes;
    }

    private void release(long request) {
        int place = (int) (request % inFlight.length);
        Slots.Slot slot = inFlight[place];
        if (slot != null) {
            inFlight[place] = null;
            heldSlots--;
            bounce.giveBack(slot);
        }
    }

    /** This request has completed, and so have all before it. */
    void sent(long request) {
        for (; completed <= request; completed++) {
            release(completed);
        }
    }

    /** Has the peer's device confirm all that was committed. The last probe must have been answered. */
    void probe() throws IOException {
        flush();
        bounce.addProbe(chain, ~added++);
        probed = added;
        post();
    }

    boolean awaitsProbe() {
        return completed < probed;
    }

    /** Gives the buffers back, once the queue pair is destroyed. */
    void close() {
        sent(added - 1);
        if (open != null) {
            bounce.giveBack(open);
            open = null;
        }
    }
}
