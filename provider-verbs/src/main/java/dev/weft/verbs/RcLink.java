package dev.weft.verbs;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Reactor;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A link over a reliable queue pair. Its messages are a header of {@link RcCredits}, and then whole frames. */
final class RcLink implements Link {
    /**
     * The peer's device confirms in microseconds, so a close waits this long only for a host that has vanished. It counts
     * from the last frame, so that the waits for many such hosts do not add up.
     */
    private static final long CLOSE_WAIT_NS = TimeUnit.SECONDS.toNanos(1);

    private static final long SURRENDER_AFTER_IDLE_NS = TimeUnit.SECONDS.toNanos(1);

    final long token;

    /** Whether it is among those that {@link BounceBuffers} will wake. */
    boolean awaitsBuffer;

    private final RdmTransport transport;
    private final int listeningPort;
    private final RcCredits credits = new RcCredits();
    private final ArrayDeque<Slots.Slot> input = new ArrayDeque<>();
    private final Reactor.Timer surrender;
    private final Runnable announce = this::announce;
    private Runnable onReady = () -> {};
    private @Nullable CmId id;
    private @Nullable Queues queues;
    private @Nullable RcMemory memory;
    private @Nullable Exception failure;
    private long sentAtLastLook;
    private long bytesSentAtFlush;
    private long flushedNs = System.nanoTime();
    private long bytesSent;
    private long bytesReceived;
    private boolean connected;
    private boolean admitted;
    private boolean closed;
    private boolean resting;
    private boolean hasNews;
    private boolean announcementDue;

    private record Queues(RcPool pool, Qp qp, RcOutput output) {}

    RcLink(RdmTransport transport, long token, int listeningPort) {
        this.transport = transport;
        this.token = token;
        this.listeningPort = listeningPort;
        surrender = transport.reactor.timer(this::surrenderIfIdle);
    }

    void dial(Address remote) throws IOException {
        id = transport.context.cm().resolve(remote, this::happened);
    }

    void accept(CmId request, RcGreeting greeting) throws IOException {
        createQueues(request);
        greeted(request, greeting);
        request.accept(greeting());
        request.onEvent(this::happened);
        id = request;
    }

    private byte[] greeting() {
        return new RcGreeting(false, listeningPort, transport.slotBytes, token).encode();
    }

    private void createQueues(CmId owner) throws IOException {
        RcPool pool = transport.poolWithRoom();
        Qp qp = pool.join(this, owner, reason -> fail(new IOException(reason)));
        queues = new Queues(pool, qp, new RcOutput(this, transport.context, qp, pool, credits, transport.bounce));
        pool.countResting(resting ? 1 : 0);
    }

    private void greeted(CmId owner, RcGreeting peer) {
        output().open(Math.min(transport.slotBytes, peer.slotBytes()));
        Address host = owner.remoteAddress();
        Address listener = new Address(host.scheme(), host.host(), peer.port());
        memory = transport.allowsRdma ? new RcMemory(transport, this, listener, peer.token()) : null;
    }

    private void happened(CmId.Event event) {
        try {
            switch (event.kind()) {
                case ROUTED -> {
                    createQueues(event.id());
                    event.id().connect(greeting());
                }
                case CONNECTED -> established(event);
                case REJECTED -> fail(RdmTransport.refusal(event.privateData()));
                case DISCONNECTED -> fail(new EOFException("the connection was closed"));
                default -> fail(new IOException(event.reason()));
            }
        } catch (IOException e) {
            fail(e);
        }
        rest(true); // Set-up does not arm a link that is still connecting.
        wake();
    }

    private void established(CmId.Event event) {
        RcGreeting greeting = RcGreeting.decode(event.privateData());
        if (output().maxFrameBytes() > 0) {
            connected = true;
        } else if (greeting == null) {
            fail(RdmTransport.stranger());
        } else {
            greeted(event.id(), greeting);
            connected = true;
        }
    }

    private RcOutput output() {
        return requireNonNull(queues).output();
    }

    private boolean works() {
        return connected && failure == null && !closed;
    }

    /** Breaks the link. What has arrived is still delivered. */
    void fail(Exception reason) {
        failure = failure == null ? reason : failure;
        wake();
    }

    private void throwIfFailed() throws IOException {
        if (failure instanceof IOException transientFailure) {
            throw transientFailure;
        } else if (failure != null) {
            throw (RuntimeException) failure;
        }
    }

    /** Notes that there may be something to do. The callback runs later, since it may close the link. */
    void wake() {
        hasNews = true;
        if (resting && !announcementDue) {
            announcementDue = true;
            transport.reactor.defer(announce);
        }
    }

    private void announce() {
        announcementDue = false;
        onReady.run();
    }

    private void rest(boolean rests) {
        if (resting != rests && queues != null) {
            queues.pool().countResting(rests ? 1 : -1);
        }
        resting = rests;
    }

    void received(Slots.Slot slot, int length) {
        RcPool pool = requireNonNull(queues).pool();
        long header = slot.bytes.getLong(0);
        try {
            if (failure instanceof ProtocolException earlier) {
                throw earlier; // What follows a dropped message would be misread.
            }
            if (length < RcCredits.HEADER_BYTES) {
                throw new ProtocolException("the peer sent a message with no header");
            }
            credits.receive(header);
        } catch (ProtocolException e) {
            pool.repost(slot);
            fail(e);
            return;
        }
        pool.takeBack(RcCredits.surrendered(header));
        if (RcCredits.isStarved(header) && admitted) {
            pool.widen(credits);
        }
        if (RcCredits.isUpdate(header)) {
            pool.repost(slot);
        } else {
            slot.start = RcCredits.HEADER_BYTES;
            slot.end = length;
            input.add(slot);
            bytesReceived += length - RcCredits.HEADER_BYTES;
        }
        if (RcCredits.isLast(header)) {
            fail(new EOFException("the connection was closed"));
        } else if (credits.hasSurplus()) {
            surrender.start(SURRENDER_AFTER_IDLE_NS);
        }
        wake();
    }

    void sent(long request) {
        output().sent(request);
        wake();
    }

    private void surrenderIfIdle() {
        if (works() && credits.hasSurplus()) {
            if (output().messagesSent() == sentAtLastLook && claim(0) != FULL && credits.hasSurplus()) {
                credits.surrenderSurplus();
                flush();
            }
            sentAtLastLook = output().messagesSent();
            surrender.start(SURRENDER_AFTER_IDLE_NS);
        }
    }

    @Override
    public void onReady(Runnable callback) {
        onReady = callback;
    }

    @Override
    public boolean finishConnect() throws IOException {
        if (!connected) {
            throwIfFailed();
        }
        return connected;
    }

    @Override
    public void admit() {
        admitted = true;
    }

    boolean isAdmitted() {
        return admitted;
    }

    @Override
    public int maxFrameBytes() {
        return output().maxFrameBytes();
    }

    @Override
    public int claim(int bytes) {
        try {
            return works() ? output().claim(bytes) : FULL;
        } catch (IOException e) {
            fail(e);
            return FULL;
        }
    }

    @Override
    public ByteBuffer sendBuffer() {
        return output().buffer();
    }

    @Override
    public void commit(int bytes) {
        output().commit(bytes);
        bytesSent += bytes;
    }

    @Override
    public boolean flush() {
        try {
            if (works()) {
                output().flush();
                if (memory != null) {
                    memory.flush();
                }
                if (bytesSent != bytesSentAtFlush) {
                    bytesSentAtFlush = bytesSent;
                    flushedNs = System.nanoTime();
                }
            }
        } catch (IOException e) {
            fail(e);
        }
        return works();
    }

    @Override
    public int poll(Reader reader) throws IOException {
        RcPool pool = requireNonNull(queues).pool();
        rest(false);
        if (input.isEmpty()) {
            pool.poll();
        }
        if (input.isEmpty()) {
            throwIfFailed();
        }
        int bytes = 0;
        // The reader may send, and a send may poll, so only what has arrived by now is taken.
        for (int left = input.size(); left > 0 && !closed; left--) {
            Slots.Slot slot = input.element();
            int taken = slot.start == slot.end ? 0 : reader.read(slot.bytes, slot.start, slot.end - slot.start);
            bytes += taken;
            slot.start += taken;
            if (closed || slot.start < slot.end) {
                break;
            }
            pool.repost(input.remove());
            credits.consumed();
        }
        if (credits.isUpdateDue()) {
            flush();
        }
        return bytes;
    }

    @Override
    public boolean arm(boolean wantInput) {
        requireNonNull(queues).pool().arm();
        if (memory != null) {
            memory.arm();
        }
        rest(true);
        boolean quiet = !hasNews && !(wantInput && (!input.isEmpty() || failure != null));
        hasNews = false;
        return quiet;
    }

    @Override
    public boolean pollsMemory() {
        return true;
    }

    @Override
    public boolean gathers() {
        return true;
    }

    @Override
    public boolean isUnanswered() {
        requireNonNull(queues).pool().poll();
        boolean unanswered = output().awaitsProbe();
        if (!unanswered) {
            probe();
        }
        return unanswered;
    }

    private void probe() {
        try {
            if (works()) {
                output().probe();
            }
        } catch (IOException e) {
            fail(e);
        }
    }

    /** Counts bytes that this end has moved by RDMA. Those that the peer moves are not seen here. */
    void countRdma(boolean written, int bytes) {
        bytesSent += written ? bytes : 0;
        bytesReceived += written ? 0 : bytes;
    }

    @Override
    public Counts counts() {
        return new Counts(bytesSent, bytesReceived, 0);
    }

    @Override
    public @Nullable RcMemory rdma() {
        return memory;
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        onReady = () -> {};
        rest(false);
        if (memory != null) {
            memory.close();
        }
        if (works()) {
            awaitDelivery();
        }
        closed = true;
        surrender.cancel();
        if (id != null) {
            id.disconnect();
        }
        if (queues != null) {
            input.forEach(queues.pool()::repost);
            input.clear();
            queues.pool().leave(queues.qp(), credits);
            queues.output().close();
        }
        if (id != null) {
            id.close();
        }
        transport.forget(this);
    }

    @Override
    public void abort() {
        connected = false;
        close();
    }

    // Destroying a queue pair drops what it has not sent, such as a goodbye or a refusal.
    private void awaitDelivery() {
        flush();
        // A peer that closes too must not wait for this end, and would learn of it from rdma_cm only after that wait.
        credits.end();
        claim(0);
        if (!isUnanswered()) {
            RcPool pool = requireNonNull(queues).pool();
            long leftNs = CLOSE_WAIT_NS - (System.nanoTime() - flushedNs);
            RdmTransport.spin(pool::poll, () -> !works() || !output().awaitsProbe(), leftNs);
        }
    }
}
