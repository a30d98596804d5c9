package dev.weft.verbs;

import dev.weft.verbs.Abi.RecvWr;
import java.io.IOException;

/** Requests for a receive queue. A post empties the chain; after a failure some may have been posted. */
final class ReceiveChain extends Requests {
    ReceiveChain(Context context, int capacity) {
        super(context, capacity, RecvWr.BYTES);
    }

    void add(long id, long address, int length, int lkey) {
        append(id, address, length, lkey, length > 0);
    }

    void post(Qp qp) throws IOException {
        if (size() > 0) {
            Libc.check(Math.abs(context.postReceive(qp.pointer, seal(), failedOut())), "ibv_post_recv");
        }
    }

    void post(Srq srq) throws IOException {
        if (size() > 0) {
            Libc.check(Math.abs(context.postSharedReceive(srq.pointer, seal(), failedOut())), "ibv_post_srq_recv");
        }
    }
}
