package dev.weft.verbs;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.kit.link.Rdma;
import dev.weft.kit.link.Reactor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * A queue pair for one end's RDMA on the other's memory. It is apart from the link's own, because a key that has
 * been closed breaks the pair that uses it. A lane fails as a whole, and a new one takes its place.
 */
final class RcLane {
    private static final int DEPTH = 128;
    private static final int CHAIN = 32;

    /** Bounds the time for which an operation that is aborted has to wait for its buffer. */
    private static final int MAX_BYTES_IN_FLIGHT = 4 << 20;

    private static final long CONNECT_TIMEOUT_NS = TimeUnit.SECONDS.toNanos(5);

    /** One work request. */
    private static final class Piece {
        int length;
        boolean writes;
        Slots.@Nullable Slot slot;

        /** The user's buffer, which the device or the copy after a read still needs. */
        @Nullable
        ByteBuffer buffer;

        int offset;
    }

    private final RdmTransport transport;
    private final RcLink link;
    private final Reactor.Timer connectTimeout;
    private final SendChain chain;
    private final Piece[] pieces = new Piece[DEPTH];
    private @Nullable CmId id;
    private @Nullable Cq cq;
    private @Nullable Qp qp;
    private boolean connected;
    private boolean failed;
    private long added;
    private long completed;
    private long arrivedBytes;
    private int bytesInFlight;
    private int latestKey;

    /** The number after that of the latest write. */
    private long writesEnd;

    RcLane(RdmTransport transport, RcLink link, Address listener, long token) {
        this.transport = transport;
        this.link = link;
        chain = new SendChain(transport.context, CHAIN + 1);
        Arrays.setAll(pieces, i -> new Piece());
        connectTimeout = transport.reactor.timer(this::fail);
        connectTimeout.start(CONNECT_TIMEOUT_NS);
        try {
            id = transport.context.cm().resolve(listener, event -> happened(event, token));
        } catch (IOException e) {
            fail();
        }
    }

    private void happened(CmId.Event event, long token) {
        try {
            switch (event.kind()) {
                case ROUTED -> {
                    cq = new Cq(transport.context, DEPTH + 1, link::wake, reason -> fail());
                    qp = new Qp(transport.context, event.id(), cq, null, DEPTH, 1, reason -> pollAndFail());
                    event.id().connect(new RcGreeting(true, 0, transport.slotBytes, token).encode());
                }
                case CONNECTED -> {
                    connectTimeout.cancel();
                    connected = true;
                    link.wake();
                }
                default -> pollAndFail();
            }
        } catch (IOException e) {
            fail();
        }
    }

    long arrivedBytes() {
        return arrivedBytes;
    }

    boolean hasFailed() {
        return failed;
    }

    boolean isIdle() {
        return completed == added;
    }

    /** As {@link Rdma#start}. */
    int start(boolean writes, ByteBuffer buffer, int offset, int length, int rkey, long address) {
        if (chain.size() >= CHAIN) {
            flush();
        }
        // The last place in the queue is kept for a probe.
        if (!connected
                || added - completed >= requireNonNull(qp).sendDepth - 1
                || bytesInFlight >= MAX_BYTES_IN_FLIGHT) {
            return 0;
        }
        // iWARP does not tell which request was refused, and a write that arrived must not be repeated by frames.
        if (rkey != latestKey && completed < writesEnd && transport.context.port.isIwarp()) {
            return 0;
        }
        Registration direct =
                transport.regions.find(buffer, offset, length, writes ? 0 : transport.context.port.readSinkAccess());
        Slots.Slot slot = direct == null ? transport.bounce.take(link, transport.bounce.heldByLanes) : null;
        int opcode = writes ? Abi.IBV_WR_RDMA_WRITE : Abi.IBV_WR_RDMA_READ;
        int bytes = Math.min(length, direct == null ? transport.slotBytes : transport.context.limits.messageBytes());
        int flags = writes && bytes <= qp.inlineBytes ? Abi.IBV_SEND_INLINE : 0;
        if (direct != null) {
            chain.add(added, opcode, transport.regions.addressOf(buffer) + offset, bytes, direct.lkey(), flags);
        } else if (slot != null) {
            transport.bounce.heldByLanes++;
            if (writes) {
                slot.bytes.put(0, RcMemory.reaching(buffer, offset + bytes), offset, bytes);
            }
            chain.add(added, opcode, slot.address, bytes, slot.lkey, flags);
        } else {
            return 0;
        }
        chain.remote(address, rkey);
        Piece piece = pieces[(int) (added++ % DEPTH)];
        piece.length = bytes;
        piece.writes = writes;
        piece.slot = slot;
        piece.buffer = buffer;
        piece.offset = offset;
        bytesInFlight += bytes;
        latestKey = rkey;
        writesEnd = writes ? added : writesEnd;
        return bytes;
    }

    /** Posts the chain. Only its end is signalled, and that proves that all of it has arrived. */
    void flush() {
        if (!connected || chain.size() == 0) {
            return;
        }
        if (transport.context.port.isIwarp() && pieces[(int) ((added - 1) % DEPTH)].writes) {
            transport.bounce.addProbe(chain, added++);
        }
        try {
            chain.signal().post(requireNonNull(qp));
        } catch (IOException e) {
            pollAndFail();
        }
    }

    void poll() {
        try {
            Cq queue = cq;
            for (int i = 0, count = queue == null || isIdle() ? 0 : queue.poll(); i < count && !failed; i++) {
                int status = requireNonNull(queue).status(i);
                if (status == Abi.IBV_WC_SUCCESS) {
                    arrivedUpTo(queue.id(i) + 1);
                } else {
                    if (!transport.context.port.isIwarp()) {
                        failedAt(queue, i);
                    }
                    fail();
                }
            }
        } catch (IOException e) {
            fail();
        }
    }

    // All before the first error has arrived. Only a refusal is sure to have stopped the rest, which is then sent anew.
    private void failedAt(Cq queue, int index) {
        arrivedUpTo(queue.id(index));
        int status = queue.status(index);
        if (status != Abi.IBV_WC_REM_ACCESS_ERR && status != Abi.IBV_WC_WR_FLUSH_ERR) {
            link.fail(new IOException("the device reports: " + queue.describeStatus(index)));
        }
    }

    private void arrivedUpTo(long end) {
        for (; completed < end; completed++) {
            Piece piece = pieces[(int) (completed % DEPTH)];
            if (piece.slot != null && !piece.writes) {
                RcMemory.reaching(requireNonNull(piece.buffer), piece.offset + piece.length)
                        .put(piece.offset, piece.slot.bytes, 0, piece.length);
            }
            arrivedBytes += piece.length;
            link.countRdma(piece.writes, piece.length);
            release(piece);
        }
        link.wake();
    }

    private void release(Piece piece) {
        if (piece.slot != null) {
            transport.bounce.heldByLanes--;
            transport.bounce.giveBack(piece.slot);
        }
        bytesInFlight -= piece.length;
        piece.slot = null;
        piece.buffer = null;
        piece.length = 0;
    }

    void arm() {
        try {
            if (cq != null && !isIdle() && cq.arm()) {
                poll();
            }
        } catch (IOException e) {
            fail();
        }
    }

    private void pollAndFail() {
        poll();
        fail();
    }

    /** Ends the lane. The device then touches none of its buffers. */
    void fail() {
        if (failed) {
            return;
        }
        failed = true;
        connected = false;
        connectTimeout.cancel();
        if (id != null) {
            id.disconnect();
        }
        CloseHelper.closeAll(qp, cq, id);
        cq = null;
        for (; completed < added; completed++) {
            release(pieces[(int) (completed % DEPTH)]);
        }
        link.wake();
    }
}
