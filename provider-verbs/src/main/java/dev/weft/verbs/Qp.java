package dev.weft.verbs;

import dev.weft.verbs.Abi.IbvQp;
import dev.weft.verbs.Abi.QpAttr;
import dev.weft.verbs.Abi.QpInitAttr;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A queue pair whose requests have one buffer each, and are signalled only if they say so. */
final class Qp implements AutoCloseable {
    /** No query tells how much a device takes inline, so creation tries this and then less. */
    private static final int MAX_INLINE_BYTES = 256;

    /** 0.12 ms. rdma_cm's own is 655 ms. */
    private static final byte RNR_PAUSE_CODE = 7;

    final long pointer;
    final int number;
    final int inlineBytes;

    /** What was asked for, or the device's limit. */
    final int sendDepth;

    private final @Nullable CmId id;
    private boolean closed;

    /**
     * A reliable pair for an id whose route is resolved, or that is a request; with no id, a datagram pair.
     *
     * @param receiveDepth ignored if there is a shared queue
     */
    Qp(
            Context context,
            @Nullable CmId id,
            Cq cq,
            @Nullable Srq srq,
            int wantedSendDepth,
            int receiveDepth,
            Consumer<String> onError)
            throws IOException {
        this.id = id;
        sendDepth = Math.min(wantedSendDepth, context.limits.queueDepth());
        long created = 0;
        int inline = 2 * MAX_INLINE_BYTES;
        while (created == 0 && inline > 0) {
            inline = inline > 32 ? inline / 2 : 0;
            try (Block attributes = Block.of(QpInitAttr.BYTES)) {
                attributes
                        .bytes()
                        .putLong(QpInitAttr.SEND_CQ, cq.pointer)
                        .putLong(QpInitAttr.RECV_CQ, cq.pointer)
                        .putLong(QpInitAttr.SRQ, srq == null ? 0 : srq.pointer)
                        .putInt(QpInitAttr.CAP__MAX_SEND_WR, sendDepth)
                        .putInt(
                                QpInitAttr.CAP__MAX_RECV_WR,
                                srq == null ? Math.min(receiveDepth, context.limits.queueDepth()) : 0)
                        .putInt(QpInitAttr.CAP__MAX_SEND_SGE, 1)
                        .putInt(QpInitAttr.CAP__MAX_RECV_SGE, 1)
                        .putInt(QpInitAttr.CAP__MAX_INLINE_DATA, inline)
                        .putInt(QpInitAttr.QP_TYPE, id == null ? Abi.IBV_QPT_UD : Abi.IBV_QPT_RC);
                created = id == null
                        ? Ibv.ibv_create_qp(context.pd, attributes.address())
                        : id.createQp(context.pd, attributes.address());
            }
        }
        pointer = Libc.created(created, "ibv_create_qp");
        inlineBytes = inline;
        number = Libc.intAt(pointer + IbvQp.QP_NUM);
        AsyncEvents.watch(context, pointer, onError);
    }

    /** Makes a datagram pair ready to send and receive. */
    void startDatagrams(int port, int qkey) throws IOException {
        try (Block attributes = Block.of(QpAttr.BYTES)) {
            attributes.bytes().putInt(QpAttr.QKEY, qkey).put(QpAttr.PORT_NUM, (byte) port);
            move(attributes, Abi.IBV_QPS_INIT, Abi.IBV_QP_PKEY_INDEX | Abi.IBV_QP_PORT | Abi.IBV_QP_QKEY);
            move(attributes, Abi.IBV_QPS_RTR, 0);
            move(attributes, Abi.IBV_QPS_RTS, Abi.IBV_QP_SQ_PSN);
        }
    }

    private void move(Block attributes, int state, int mask) throws IOException {
        attributes.bytes().putInt(QpAttr.QP_STATE, state);
        Libc.check(Ibv.ibv_modify_qp(pointer, attributes.address(), Abi.IBV_QP_STATE | mask), "ibv_modify_qp");
    }

    /** Has a connected peer retry soon when it finds no receive. It only saves time, so a refusal is ignored. */
    void shortenRnrPause() {
        try (Block attributes = Block.of(QpAttr.BYTES)) {
            attributes.bytes().put(QpAttr.MIN_RNR_TIMER, RNR_PAUSE_CODE);
            Ibv.ibv_modify_qp(pointer, attributes.address(), Abi.IBV_QP_MIN_RNR_TIMER);
        }
    }

    /** Once it returns, the device touches no buffer of its requests. Close it before its id and its queues. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            AsyncEvents.forget(pointer);
            if (id == null) {
                Ibv.ibv_destroy_qp(pointer);
            } else {
                id.destroyQp();
            }
        }
    }
}
