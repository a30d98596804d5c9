package dev.weft.verbs;

import dev.weft.verbs.Abi.Wc;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;

/** A completion queue of the device, read in batches. The accessors take an index into the latest batch. */
final class Cq implements AutoCloseable {
    static final int BATCH = 64;

    final long pointer;
    private final Context context;
    private final Runnable onEvent;
    private final Block batch = Block.of(BATCH * Wc.BYTES);
    private final ByteBuffer entries = batch.bytes();
    private boolean armed;

    /** The reactor runs {@code onEvent} after {@link #arm}, and {@code onError} if the queue breaks. The size is clamped. */
    Cq(Context context, int size, Runnable onEvent, Consumer<String> onError) throws IOException {
        this.context = context;
        this.onEvent = onEvent;
        int clamped = Math.min(size, context.limits.completions());
        pointer = Libc.created(
                Ibv.ibv_create_cq(context.verbs, clamped, 0, context.completionChannel, 0), "ibv_create_cq");
        context.completionQueues.put(pointer, this);
        AsyncEvents.watch(context, pointer, onError);
    }

    /** Reads the next batch, and returns its size. */
    int poll() throws IOException {
        int count = context.pollCq(pointer, BATCH, batch.address());
        if (count < 0) {
            throw new IOException("ibv_poll_cq failed with " + count);
        }
        return count;
    }

    /**
     * Asks for an event at the next completion. Returns true if the request is new: completions that came before it
     * raise none, so poll once more before sleeping.
     */
    boolean arm() throws IOException {
        if (armed) {
            return false;
        }
        Libc.check(context.notifyCq(pointer), "ibv_req_notify_cq");
        armed = true;
        return true;
    }

    void notified() {
        armed = false;
        onEvent.run();
    }

    long id(int index) {
        return entries.getLong(index * Wc.BYTES + Wc.WR_ID);
    }

    /** Unless it is {@code IBV_WC_SUCCESS}, only the id and the queue pair's number are valid. */
    int status(int index) {
        return field(index, Wc.STATUS);
    }

    String describeStatus(int index) {
        return Ibv.ibv_wc_status_str(status(index));
    }

    int opcode(int index) {
        return field(index, Wc.OPCODE);
    }

    int length(int index) {
        return field(index, Wc.BYTE_LEN);
    }

    boolean hasImmediate(int index) {
        return (field(index, Wc.WC_FLAGS) & Abi.IBV_WC_WITH_IMM) != 0;
    }

    int immediate(int index) {
        return networkOrder(field(index, Wc.IMM_DATA));
    }

    int qpNumber(int index) {
        return field(index, Wc.QP_NUM);
    }

    int sourceQpNumber(int index) {
        return field(index, Wc.SRC_QP);
    }

    int sourceLid(int index) {
        return entries.getChar(index * Wc.BYTES + Wc.SLID);
    }

    private int field(int index, int offset) {
        return entries.getInt(index * Wc.BYTES + offset);
    }

    static int networkOrder(int value) {
        return ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? value : Integer.reverseBytes(value);
    }

    /** Close its queue pairs first. */
    @Override
    public void close() {
        if (context.completionQueues.remove(pointer, this)) {
            AsyncEvents.forget(pointer);
            Ibv.ibv_destroy_cq(pointer);
        }
    }
}
