package dev.weft.verbs;

import dev.weft.verbs.Abi.DeviceAttr;
import dev.weft.verbs.Abi.PortAttr;
import java.io.IOException;

/**
 * What a port of a device can do.
 *
 * @param queueDepth the most work requests in one queue of a queue pair
 * @param sharedQueueDepth the most in a shared receive queue, or 0 if the device has none
 * @param completions the most entries in a completion queue
 * @param atomics an {@code ibv_atomic_cap}
 * @param mtuBytes the largest packet's payload, and so the largest datagram
 * @param messageBytes the largest transfer that Java can ask for
 */
record Limits(int queueDepth, int sharedQueueDepth, int completions, int atomics, int mtuBytes, int messageBytes) {
    /** Later libraries know longer structures, but these entry points fill no more than they always did. */
    static Limits query(long context, int port) throws IOException {
        try (Block device = Block.of(DeviceAttr.BYTES);
                Block link = Block.of(PortAttr.BYTES)) {
            Libc.check(Ibv.ibv_query_device(context, device.address()), "ibv_query_device");
            Libc.check(Ibv.ibv_query_port(context, (byte) port, link.address()), "ibv_query_port");
            return new Limits(
                    device.bytes().getInt(DeviceAttr.MAX_QP_WR),
                    device.bytes().getInt(DeviceAttr.MAX_SRQ_WR),
                    device.bytes().getInt(DeviceAttr.MAX_CQE),
                    device.bytes().getInt(DeviceAttr.ATOMIC_CAP),
                    128 << link.bytes().getInt(PortAttr.ACTIVE_MTU),
                    (int) Math.min(
                            Integer.toUnsignedLong(link.bytes().getInt(PortAttr.MAX_MSG_SZ)),
                            Integer.MAX_VALUE - Block.PAGE_BYTES));
        }
    }

    boolean hasAtomics() {
        return atomics != Abi.IBV_ATOMIC_NONE;
    }

    /** The depth nearest to this for each queue of a pair that has one completion queue to itself. */
    int clampDepth(int wanted) {
        return Math.min(wanted, Math.min(queueDepth, completions / 2));
    }
}
