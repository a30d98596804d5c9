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

    private final Slots slots;
    private final ArrayDeque<Slots.Slot> free = new ArrayDeque<>();
    private final Consumer<Slots.Slot> addFree = free::push;
    private final List<RcLink> waiting = new ArrayList<>();
    private boolean canGrow = true;

    BounceBuffers(Context context, int slotBytes) throws IOException {
        slots = new Slots(context, slotBytes);
        slots.add(STEP, addFree);
    }

    /**
     * A buffer; or null, and then the link is woken when one comes back.
     *
     * @param held how many the taker has already: none gets more than half, so a long transfer leaves others room
     */
    Slots.@Nullable Slot take(RcLink link, int held) {
        if (canGrow && (free.isEmpty() || held >= slots.count() / 2)) {
            canGrow = slots.addIfSpare(STEP, addFree) && slots.count() < MAX_COUNT;
        }
        if (held >= slots.count() / 2) {
            return null; // Its own completions wake it.
        }
        if (free.isEmpty() && !link.awaitsBuffer) {
            link.awaitsBuffer = true;
            waiting.add(link);
        }
        return free.poll();
    }

    void giveBack(Slots.Slot slot) {
        free.push(slot);
        while (!waiting.isEmpty()) {
            RcLink link = waiting.remove(waiting.size() - 1);
            link.awaitsBuffer = false;
            link.wake();
        }
    }

    /** Appends a request that moves nothing, and that completes once the peer's device has all that came before it. */
    void addProbe(SendChain chain, long id) {
        Slots.Slot any = slots.get(0);
        // On iWARP a write completes when it has left, and only a read is answered.
        int opcode = chain.context.port.isIwarp() ? Abi.IBV_WR_RDMA_READ : Abi.IBV_WR_RDMA_WRITE;
        chain.add(id, opcode, any.address, 0, any.lkey, Abi.IBV_SEND_SIGNALED).remote(0, 0);
    }

    @Override
    public void close() {
        slots.close();
    }
}
