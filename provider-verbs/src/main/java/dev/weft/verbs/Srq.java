package dev.weft.verbs;

import dev.weft.verbs.Abi.SrqInitAttr;
import java.io.IOException;
import java.util.function.Consumer;

/** A receive queue that queue pairs share. */
final class Srq implements AutoCloseable {
    final long pointer;

    /** What was asked for, or the device's limit. */
    final int depth;

    private boolean closed;

    Srq(Context context, int wantedDepth, Consumer<String> onError) throws IOException {
        depth = Math.min(wantedDepth, context.limits.sharedQueueDepth());
        try (Block attributes = Block.of(SrqInitAttr.BYTES)) {
            attributes.bytes().putInt(SrqInitAttr.ATTR__MAX_WR, depth).putInt(SrqInitAttr.ATTR__MAX_SGE, 1);
            pointer = Libc.created(Ibv.ibv_create_srq(context.pd, attributes.address()), "ibv_create_srq");
        }
        AsyncEvents.watch(context, pointer, onError);
    }

    /** Close its queue pairs first. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            AsyncEvents.forget(pointer);
            Ibv.ibv_destroy_srq(pointer);
        }
    }
}
