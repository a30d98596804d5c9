package dev.weft.verbs;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A domain's registered buffers for frames on their way out, and for RDMA on memory that is not registered. */
final class BounceBuffers implements AutoCloseable {
    private static final int STEP = 8;
    private static final int MAX_COUNT = 256;

    /** Set-up does not wait for room: it takes a full link for a broken one. */
    private static final int KEPT_FOR_SETUP = 1;

    private final Slots slots;
    private final ArrayDeque<Slots.Slot> free = new ArrayDeque<>();
    private final Consumer<Slots.Slot> addFree = free::push;
    private final List<RcLink> waiting = new ArrayList<>();
    private final Registration probeSink;
    private boolean canGrow = true;

    /** How many all lanes have together. */
    int heldByLanes;

    BounceBuffers(Context context, int slotBytes, boolean allowsRdma) throws IOException {
        slots = new Slots(context, slotBytes, allowsRdma ? context.port.readSinkAccess() : Abi.IBV_ACCESS_LOCAL_WRITE);
        probeSink = Registration.allocate(context, 1, context.port.readSinkAccess());
        try {
            slots.add(STEP, addFree);
        } catch (IOException e) {
            probeSink.close();
            throw e;
        }
    }

    /**
     * A buffer; or null, and then the link is woken when one comes back.
     *
     * @param held how many the link has already, or all lanes: neither gets more than half, so that a long transfer or a
     *     dead peer leaves others room
     */
    Slots.@Nullable Slot take(RcLink link, int held) {
        int kept = link.isAdmitted() ? KEPT_FOR_SETUP : 0;
        if (canGrow && (free.size() <= kept || held >= slots.count() / 2)) {
            canGrow = slots.addIfSpare(STEP, addFree) && slots.count() < MAX_COUNT;
        }
        Slots.Slot slot = held < slots.count() / 2 && free.size() > kept ? free.pop() : null;
        if (slot == null && !link.awaitsBuffer) {
            link.awaitsBuffer = true;
            waiting.add(link);
        }
        return slot;
    }

    void giveBack(Slots.Slot slot) {
        free.push(slot);
        while (!waiting.isEmpty()) {
            RcLink link = waiting.removeLast();
            link.awaitsBuffer = false;
            link.wake();
        }
    }

    /** Appends a request that moves nothing, and that completes once the peer's device has all that came before it. */
    void addProbe(SendChain chain, long id) {
        // On iWARP a write completes when it has left, and only a read is answered.
        int opcode = chain.context.port.isIwarp() ? Abi.IBV_WR_RDMA_READ : Abi.IBV_WR_RDMA_WRITE;
        chain.add(id, opcode, probeSink.address(), 0, probeSink.lkey(), Abi.IBV_SEND_SIGNALED)
                .remote(0, 0);
    }

    @Override
    public void close() {
        slots.close();
        probeSink.close();
    }
}
