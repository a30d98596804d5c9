package dev.weft.verbs;

import java.io.EOFException;
import java.io.IOException;
import java.util.function.Consumer;
import org.agrona.collections.Long2ObjectHashMap;

/**
 * A shared receive queue with its buffers and its completion queue, for some of a domain's links. Links are lent no more
 * credit in all than it has buffers posted, so nothing relies on receiver-not-ready retries.
 *
 * <p>A queue pair that ends in the middle of a message can take a buffer with it, and no device says so. The credit that
 * a link's peer had is therefore written off when the link closes, and a pool that has written off much takes no more links.
 */
final class RcPool implements AutoCloseable {
    static final int SEND_DEPTH = 48;
    private static final int DEPTH = 256;
    private static final int MAX_LINKS = 32;
    private static final int MAX_WRITTEN_OFF = 16;
    private static final int STEP = RcCredits.FLOOR_SLOTS;

    private final Context context;
    private final Slots slots;
    private final Srq srq;
    private final Cq cq;
    private final ReceiveChain spent;
    private final Consumer<Slots.Slot> repost = this::repost;
    private final Long2ObjectHashMap<RcLink> links = new Long2ObjectHashMap<>();
    private int unlent;
    private int writtenOff;
    private int restingLinks;
    private boolean broken;

    RcPool(Context context, int slotBytes) throws IOException {
        this.context = context;
        slots = new Slots(context, slotBytes, Abi.IBV_ACCESS_LOCAL_WRITE);
        spent = new ReceiveChain(context, Cq.BATCH);
        cq = new Cq(context, DEPTH + MAX_LINKS * SEND_DEPTH, this::notified, this::fail);
        try {
            srq = new Srq(context, DEPTH, this::fail);
        } catch (IOException e) {
            cq.close();
            throw e;
        }
    }

    boolean takesLinks() {
        return !broken
                && writtenOff < MAX_WRITTEN_OFF
                && links.size() < Math.min(MAX_LINKS, (context.limits.completions() - DEPTH) / SEND_DEPTH)
                && (unlent >= STEP || slots.count() + STEP <= srq.depth);
    }

    boolean isUnused() {
        return links.isEmpty();
    }

    /** Makes the link's queue pair, and sets its first buffers aside. */
    Qp join(RcLink link, CmId id, Consumer<String> onError) throws IOException {
        if (unlent < STEP) {
            slots.add(STEP, repost);
            unlent += STEP;
        }
        postSpent();
        Qp qp = new Qp(context, id, cq, srq, SEND_DEPTH, 0, onError);
        unlent -= STEP;
        links.put(qp.number, link);
        return qp;
    }

    /** Destroys the queue pair of a link that has given its held buffers back. */
    void leave(Qp qp, RcCredits credits) {
        links.remove(qp.number);
        qp.close();
        poll(); // Its number may be another's next.
        writtenOff += credits.slotsAtRisk();
        unlent += credits.slots() - credits.slotsAtRisk();
    }

    /** Lends a link whose peer ran out of credit some more, if that leaves room for the links to come. */
    void widen(RcCredits credits) {
        if (!credits.canWiden(STEP)) {
            return;
        }
        int reserved = (MAX_LINKS - links.size()) * STEP;
        if (unlent < STEP && slots.count() + STEP + reserved <= srq.depth && slots.addIfSpare(STEP, repost)) {
            unlent += STEP;
        }
        if (unlent >= STEP) {
            unlent -= STEP;
            credits.widen(STEP);
        }
    }

    void takeBack(int credits) {
        unlent += credits;
    }

    /** The buffer is posted again by {@link #postSpent}. */
    void repost(Slots.Slot slot) {
        if (spent.isFull()) {
            postSpent();
        }
        spent.add(slot.number, slot.address, slots.slotBytes, slot.lkey);
    }

    void postSpent() {
        try {
            spent.post(srq);
        } catch (IOException e) {
            fail(String.valueOf(e.getMessage()));
        }
    }

    /** Hands every completion to its link. Nothing is called back meanwhile. */
    void poll() {
        try {
            int count;
            do {
                count = cq.poll();
                for (int i = 0; i < count; i++) {
                    dispatch(i);
                }
            } while (count == Cq.BATCH);
        } catch (IOException e) {
            fail(String.valueOf(e.getMessage()));
        }
    }

    // Receives have their buffer's number as their id, and sends a negative one.
    private void dispatch(int index) {
        long id = cq.id(index);
        RcLink link = links.get(cq.qpNumber(index));
        int status = cq.status(index);
        if (link != null && status != Abi.IBV_WC_SUCCESS) {
            link.fail(
                    status == Abi.IBV_WC_WR_FLUSH_ERR
                            ? new EOFException("the connection was closed")
                            : new IOException("the device reports: " + cq.describeStatus(index)));
        }
        if (link == null || status != Abi.IBV_WC_SUCCESS) {
            if (id >= 0) {
                repost(slots.get((int) id));
            }
        } else if (id >= 0) {
            link.received(slots.get((int) id), cq.length(index));
        } else {
            link.sent(~id);
        }
    }

    /** Counts the links that wait to be woken. While there are any, completions raise events. */
    void countResting(int change) {
        restingLinks += change;
    }

    void arm() {
        try {
            if (cq.arm()) {
                poll();
            }
        } catch (IOException e) {
            fail(String.valueOf(e.getMessage()));
        }
    }

    private void notified() {
        if (restingLinks > 0) {
            arm();
        }
    }

    private void fail(String reason) {
        broken = true;
        links.values().forEach(link -> link.fail(new IOException(reason)));
    }

    @Override
    public void close() {
        srq.close();
        cq.close();
        slots.close();
    }
}
