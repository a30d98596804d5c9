package dev.weft.verbs;

import dev.weft.verbs.Abi.SendWr;
import java.io.IOException;

/** Requests for a send queue. The methods after {@link #add} complete the latest. */
final class SendChain extends Requests {
    SendChain(Context context, int capacity) {
        super(context, capacity, SendWr.BYTES);
    }

    /**
     * Appends a request. Inline bytes need no key, and are copied by {@link #post}.
     *
     * @param opcode an {@code IBV_WR} constant
     * @param flags {@code IBV_SEND} flags
     */
    SendChain add(long id, int opcode, long address, int length, int lkey, int flags) {
        // Some devices take a length of 0 for 2 GiB. iWARP's reads always name their sink.
        append(id, address, length, lkey, length > 0 || (opcode == Abi.IBV_WR_RDMA_READ && context.port.isIwarp()));
        bytes.putInt(last() + SendWr.OPCODE, opcode).putInt(last() + SendWr.SEND_FLAGS, flags);
        return this;
    }

    SendChain immediate(int value) {
        bytes.putInt(last() + SendWr.IMM_DATA, Cq.networkOrder(value));
        return this;
    }

    /** The target of a read or write. */
    SendChain remote(long address, int rkey) {
        bytes.putLong(last() + SendWr.WR__RDMA__REMOTE_ADDR, address).putInt(last() + SendWr.WR__RDMA__RKEY, rkey);
        return this;
    }

    SendChain atomic(long address, int rkey, long comparandOrAddend, long replacement) {
        bytes.putLong(last() + SendWr.WR__ATOMIC__REMOTE_ADDR, address)
                .putLong(last() + SendWr.WR__ATOMIC__COMPARE_ADD, comparandOrAddend)
                .putLong(last() + SendWr.WR__ATOMIC__SWAP, replacement)
                .putInt(last() + SendWr.WR__ATOMIC__RKEY, rkey);
        return this;
    }

    SendChain datagram(long addressHandle, int qpNumber, int qkey) {
        bytes.putLong(last() + SendWr.WR__UD__AH, addressHandle)
                .putInt(last() + SendWr.WR__UD__REMOTE_QPN, qpNumber)
                .putInt(last() + SendWr.WR__UD__REMOTE_QKEY, qkey);
        return this;
    }

    /** Asks for a completion, which stands for all earlier requests of the queue too. */
    SendChain signal() {
        int at = last() + SendWr.SEND_FLAGS;
        bytes.putInt(at, bytes.getInt(at) | Abi.IBV_SEND_SIGNALED);
        return this;
    }

    /** Posts the requests, if any, and empties the chain. After a failure some may have been posted. */
    void post(Qp qp) throws IOException {
        if (size() > 0) {
            Libc.check(Math.abs(context.postSend(qp.pointer, seal(), failedOut())), "ibv_post_send");
        }
    }
}
