package dev.weft.verbs;

import dev.weft.kit.link.RawConnection;
import dev.weft.kit.link.RawWork;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A MSG endpoint's send queue. An operation is one request; on iWARP, where a request is done once it has left, one that
 * must have arrived is followed by an empty read. Only a chain's last request is signalled, and speaks for all.
 */
final class MsgSends {
    /** Copies in flight are bounded by this, or by one operation. */
    private static final int MAX_COPIED_BYTES = 16 << 20;

    private final MsgTransport transport;
    private final Qp qp;
    private final boolean isIwarp;
    private final SendChain chain;
    private final Block inlineBytes;
    private final CopyBuffers.@Nullable Buffer[] copies;
    private final boolean[] fetches;
    private long started;
    private long finished;
    private long copiedBytes;

    MsgSends(MsgTransport transport, Qp qp) {
        this.transport = transport;
        this.qp = qp;
        isIwarp = transport.context.port.isIwarp();
        chain = new SendChain(transport.context, Cq.BATCH);
        inlineBytes = Block.of(Cq.BATCH * qp.inlineBytes);
        copies = new CopyBuffers.Buffer[isIwarp ? qp.sendDepth / 2 : qp.sendDepth];
        fetches = new boolean[copies.length];
    }

    /** Appends the operation's requests to the chain, or returns false if it has to wait. */
    boolean add(RawWork work) throws IOException {
        RawWork.Kind kind = work.kind();
        if (work.hasData() && (isIwarp || work.operand() >>> Integer.SIZE != 0)) {
            throw new IOException(
                    isIwarp
                            ? "iWARP carries no remote data: use an RDM endpoint"
                            : "the device carries 32 bits of remote data, and " + work.operand() + " needs more");
        }
        if (started - finished == copies.length) {
            return false;
        }
        if (kind == RawWork.Kind.FLUSH) {
            addProbe();
        } else if (!addRequest(work, kind)) {
            return false;
        }
        started++;
        return true;
    }

    private boolean addRequest(RawWork work, RawWork.Kind kind) throws IOException {
        boolean outgoing = kind == RawWork.Kind.SEND || kind == RawWork.Kind.WRITE;
        boolean probed = isIwarp && outgoing && work.needsConfirmation();
        long id = 2 * started + (probed ? 0 : 1);
        if (!addBuffer(id, opcode(kind, work.hasData()), work, outgoing)) {
            return false;
        }
        switch (kind) {
            case WRITE, READ -> chain.remote(work.remoteAddress(), (int) work.key());
            case FETCH_ADD -> chain.atomic(work.remoteAddress(), (int) work.key(), work.operand(), 0);
            case COMPARE_SWAP -> chain.atomic(work.remoteAddress(), (int) work.key(), work.comparand(), work.operand());
            default -> {}
        }
        if (work.hasData()) {
            chain.immediate((int) work.operand());
        }
        if (probed) {
            addProbe();
        } else if (isIwarp && work.length() > qp.inlineBytes) {
            chain.signal(); // Software iWARP goes on using the pages of an unsignalled request.
        }
        return true;
    }

    private static int opcode(RawWork.Kind kind, boolean hasData) {
        return switch (kind) {
            case WRITE -> hasData ? Abi.IBV_WR_RDMA_WRITE_WITH_IMM : Abi.IBV_WR_RDMA_WRITE;
            case READ -> Abi.IBV_WR_RDMA_READ;
            case FETCH_ADD -> Abi.IBV_WR_ATOMIC_FETCH_AND_ADD;
            case COMPARE_SWAP -> Abi.IBV_WR_ATOMIC_CMP_AND_SWP;
            default -> hasData ? Abi.IBV_WR_SEND_WITH_IMM : Abi.IBV_WR_SEND;
        };
    }

    private boolean addBuffer(long id, int opcode, RawWork work, boolean outgoing) throws IOException {
        int length = work.length();
        if (outgoing && length <= qp.inlineBytes) {
            int at = chain.size() * qp.inlineBytes;
            work.copyTo(inlineBytes.bytes(), at);
            chain.add(id, opcode, inlineBytes.address() + at, length, 0, length == 0 ? 0 : Abi.IBV_SEND_INLINE);
            return true;
        }
        ByteBuffer buffer = work.buffer();
        Registration inPlace = buffer == null
                ? null
                : transport.regions.find(buffer, work.offset(), length, outgoing ? 0 : transport.readSinkAccess);
        if (buffer != null && inPlace != null) {
            chain.add(id, opcode, transport.regions.addressOf(buffer) + work.offset(), length, inPlace.lkey(), 0);
            return true;
        }
        CopyBuffers.Buffer copy = takeCopy(length, !outgoing);
        if (copy == null) {
            return false;
        }
        if (outgoing) {
            work.copyTo(copy.bytes(), copy.offset());
        }
        chain.add(id, opcode, copy.address(), length, copy.registration().lkey(), 0);
        return true;
    }

    private CopyBuffers.@Nullable Buffer takeCopy(int length, boolean fetched) throws IOException {
        if (copiedBytes > 0 && copiedBytes + length > MAX_COPIED_BYTES) {
            return null;
        }
        CopyBuffers.Buffer copy;
        try {
            copy = pool(fetched).take(length);
        } catch (IOException refused) {
            if (copiedBytes > 0) {
                return null; // Memory is about to come back.
            }
            throw refused;
        }
        copiedBytes += copy.length();
        copies[place(started)] = copy;
        fetches[place(started)] = fetched;
        return copy;
    }

    private CopyBuffers pool(boolean fetched) {
        return fetched ? transport.readBuffers : transport.buffers;
    }

    /** A request that moves nothing, and that the peer's device answers after all before it. */
    private void addProbe() {
        Registration sink = transport.probeSink;
        chain.add(
                        2 * started + 1,
                        isIwarp ? Abi.IBV_WR_RDMA_READ : Abi.IBV_WR_RDMA_WRITE,
                        sink.address(),
                        0,
                        sink.lkey(),
                        0)
                .remote(0, 0);
    }

    private int place(long sequence) {
        return (int) (sequence % copies.length);
    }

    /** Whether the chain may have no room for another operation. */
    boolean mustFlush() {
        return chain.size() >= (isIwarp ? Cq.BATCH - 1 : Cq.BATCH);
    }

    void flush() throws IOException {
        if (chain.size() > 0) {
            chain.signal().post(qp);
        }
    }

    /** Ends the operations before that of a request, and that one too if this was its last and it succeeded. */
    void finishUpTo(long id, boolean succeeded, RawConnection.Owner owner) {
        for (long end = (id + (succeeded ? 1 : 0)) / 2; finished < end; finished++) {
            int place = place(finished);
            CopyBuffers.Buffer copy = copies[place];
            if (copy != null && fetches[place]) {
                owner.done(copy.bytes(), copy.offset());
            } else {
                owner.done(null, 0);
            }
            release(place);
        }
    }

    private void release(int place) {
        CopyBuffers.Buffer copy = copies[place];
        if (copy != null) {
            copies[place] = null;
            copiedBytes -= copy.length();
            pool(fetches[place]).giveBack(copy);
        }
    }

    /** Once the queue pair is gone. */
    void releaseBuffers() {
        for (int place = 0; place < copies.length; place++) {
            release(place);
        }
    }
}
