package dev.weft.verbs;

import dev.weft.Settings;
import dev.weft.Status;
import dev.weft.kit.link.RawConnection;
import dev.weft.kit.link.RawWork;
import dev.weft.kit.link.Reactor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A MSG endpoint's queue pair and completion queue, and its receives. The first request of each kind in a pass is posted
 * at once, and those behind it together when the pass ends.
 */
final class MsgQueues implements AutoCloseable {
    private static final long RECEIVE_ID = -1;

    /** The least that a copied receive takes, so that a somewhat longer message is only truncated. */
    private static final int MIN_RECEIVE_BYTES = 4096;

    private static final long CAUSE_WAIT_NS = Duration.ofSeconds(5).toNanos();

    private final MsgTransport transport;
    private final RawConnection.Owner owner;
    private final Cq cq;
    private final Qp qp;
    private final MsgSends sends;
    private final ReceiveChain receives;
    private final CopyBuffers.@Nullable Buffer[] landings;
    private final Reactor.Timer causeWait;
    private final Runnable endOfPass = this::endOfPass;
    private String problem = "the queue pair is in the error state";
    private long receivesPosted;
    private long receivesDone;
    private boolean gathersSends;
    private boolean gathersReceives;
    private boolean closed;

    MsgQueues(MsgTransport transport, CmId id, Settings settings, RawConnection.Owner owner, Consumer<String> onFailure)
            throws IOException {
        this.transport = transport;
        this.owner = owner;
        Context context = transport.context;
        int sendDepth = context.limits.clampDepth(settings.get(VerbsProvider.QUEUE_DEPTH));
        landings = new CopyBuffers.Buffer[transport.maxReceives(settings)];
        receives = new ReceiveChain(context, Math.min(Cq.BATCH, landings.length));
        cq = new Cq(context, sendDepth + landings.length, owner::ready, onFailure);
        try {
            qp = new Qp(context, id, cq, null, sendDepth, landings.length, onFailure);
        } catch (IOException e) {
            cq.close();
            throw e;
        }
        sends = new MsgSends(transport, qp);
        causeWait = transport.reactor.timer(() -> onFailure.accept(problem));
    }

    void connected() {
        if (!transport.context.port.isIwarp()) {
            qp.shortenRnrPause();
        }
    }

    boolean post(RawWork work) throws IOException {
        if (!sends.add(work)) {
            return false;
        }
        if (!gathersSends || sends.mustFlush()) {
            gather();
            gathersSends = true;
            flush();
        }
        return true;
    }

    boolean expect(RawWork receive) throws IOException {
        ByteBuffer buffer = receive.buffer();
        int length = receive.length();
        Registration inPlace = buffer == null || length == 0
                ? null
                : transport.regions.find(buffer, receive.offset(), length, Abi.IBV_ACCESS_LOCAL_WRITE);
        if (buffer != null && inPlace != null) {
            receives.add(RECEIVE_ID, transport.regions.addressOf(buffer) + receive.offset(), length, inPlace.lkey());
        } else {
            CopyBuffers.Buffer landing = transport.buffers.take(Math.max(length, MIN_RECEIVE_BYTES));
            landings[place(receivesPosted)] = landing;
            receives.add(
                    RECEIVE_ID,
                    landing.address(),
                    landing.length(),
                    landing.registration().lkey());
        }
        receivesPosted++;
        if (transport.needsReceivesFirst()) {
            flushReceives();
        } else if (!gathersReceives || receives.isFull()) {
            gather();
            gathersReceives = true;
            flushReceives();
        }
        return inPlace != null;
    }

    private int place(long sequence) {
        return (int) (sequence % landings.length);
    }

    private void gather() {
        if (!gathersSends && !gathersReceives) {
            transport.reactor.defer(endOfPass);
        }
    }

    private void endOfPass() {
        gathersSends = false;
        gathersReceives = false;
        if (!closed) {
            flush();
        }
    }

    /** Receives go first, since a send may be what asks for their messages. */
    void flush() {
        flushReceives();
        try {
            sends.flush();
        } catch (IOException e) {
            failSoon(e);
        }
    }

    private void flushReceives() {
        try {
            receives.post(qp);
        } catch (IOException e) {
            failSoon(e);
        }
    }

    // iWARP refuses posts once the peer has closed, and the event that says so is then on its way.
    private void failSoon(IOException refusal) {
        problem = String.valueOf(refusal.getMessage());
        causeWait.start(CAUSE_WAIT_NS);
    }

    int poll() {
        int count;
        try {
            count = cq.poll();
        } catch (IOException e) {
            owner.failed(String.valueOf(e.getMessage()));
            return 0;
        }
        for (int i = 0; i < count && !closed; i++) {
            if (cq.status(i) != Abi.IBV_WC_SUCCESS) {
                fault(i);
            } else if (cq.id(i) == RECEIVE_ID) {
                receive(i);
            } else {
                sends.finishUpTo(cq.id(i), true, owner);
            }
        }
        return count;
    }

    private void receive(int entry) {
        int place = place(receivesDone++);
        CopyBuffers.Buffer landing = landings[place];
        landings[place] = null;
        boolean hasData = cq.hasImmediate(entry);
        long data = hasData ? Integer.toUnsignedLong(cq.immediate(entry)) : 0;
        if (cq.opcode(entry) == Abi.IBV_WC_RECV_RDMA_WITH_IMM) {
            owner.written(cq.length(entry), data);
        } else if (landing == null) {
            owner.received(null, 0, cq.length(entry), hasData, data);
        } else {
            owner.received(landing.bytes(), landing.offset(), cq.length(entry), hasData, data);
        }
        if (landing != null) {
            transport.buffers.giveBack(landing);
        }
    }

    private void fault(int entry) {
        int status = cq.status(entry);
        if (status == Abi.IBV_WC_WR_FLUSH_ERR) {
            causeWait.start(CAUSE_WAIT_NS); // The cause comes as an event, or as another entry.
            return;
        }
        boolean isReceive = cq.id(entry) == RECEIVE_ID;
        String reason = "the device reports: " + cq.describeStatus(entry);
        if (!isReceive) {
            sends.finishUpTo(cq.id(entry), false, owner);
        }
        Status meaning = status == Abi.IBV_WC_REM_ACCESS_ERR
                ? Status.ACCESS_DENIED
                : isReceive && status == Abi.IBV_WC_LOC_LEN_ERR ? Status.TRUNCATED : Status.PEER_FAILED;
        owner.faulted(isReceive, meaning, reason);
    }

    boolean arm() {
        try {
            return !cq.arm();
        } catch (IOException e) {
            failSoon(e);
            return true;
        }
    }

    @Override
    public void close() {
        closed = true;
        causeWait.cancel();
        qp.close();
        cq.close();
        sends.releaseBuffers();
        for (CopyBuffers.Buffer landing : landings) {
            if (landing != null) {
                transport.buffers.giveBack(landing);
            }
        }
    }
}
