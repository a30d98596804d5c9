package dev.weft.verbs;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.kit.link.Rdma;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A link's RDMA: this end's {@link RcLane}, made on first need, the far end of the peer's, and what is open to it. */
final class RcMemory implements Rdma {
    /** Below this, registering a message's bytes costs more than copying them. */
    static final int MIN_OPENED_BYTES = 256 * 1024;

    private static final int MAX_OPENINGS = 64;
    private static final long PAUSE_AFTER_FAILURE_NS = TimeUnit.SECONDS.toNanos(10);
    private static final long SETTLE_TIMEOUT_NS = TimeUnit.SECONDS.toNanos(10);

    private final RdmTransport transport;
    private final RcLink link;
    private final Address listener;
    private final long peerToken;
    private final ArrayDeque<AutoCloseable> peersLane = new ArrayDeque<>();
    private @Nullable RcLane lane;
    private long earlierBytes;
    private boolean paused;
    private long pausedNs;
    private int openings;

    RcMemory(RdmTransport transport, RcLink link, Address listener, long peerToken) {
        this.transport = transport;
        this.link = link;
        this.listener = listener;
        this.peerToken = peerToken;
    }

    /** The buffer, or a view of it if its user has lowered its limit below this. */
    static ByteBuffer reaching(ByteBuffer buffer, int end) {
        return buffer.limit() >= end ? buffer : buffer.duplicate().clear();
    }

    // A region's own key would open all of it, and for good.
    @Override
    public @Nullable Opening open(ByteBuffer buffer, int offset, int length, boolean peerWrites) {
        if (length < MIN_OPENED_BYTES
                || openings == MAX_OPENINGS
                || !transport.regions.covers(buffer, offset, length)
                || !Registration.canSpare(length)) {
            return null;
        }
        int access = peerWrites ? Abi.IBV_ACCESS_LOCAL_WRITE | Abi.IBV_ACCESS_REMOTE_WRITE : Abi.IBV_ACCESS_REMOTE_READ;
        Registration registration;
        try {
            ByteBuffer bytes = reaching(buffer, offset + length).slice(offset, length);
            registration = new Registration(transport.context, bytes, length, access);
        } catch (IOException refused) {
            return null;
        }
        openings++;
        return new Opening() {
            @Override
            public Place place() {
                return placeOf(registration);
            }

            @Override
            public void close() {
                openings--;
                registration.close();
            }
        };
    }

    @Override
    public @Nullable Place openRegion(ByteBuffer window) {
        Registration registration = transport.regions.registrationOf(window);
        return registration == null ? null : placeOf(registration);
    }

    private static Place placeOf(Registration registration) {
        return new Place(Integer.toUnsignedLong(registration.rkey()), registration.address());
    }

    @Override
    public boolean isUsable() {
        paused = paused && System.nanoTime() - pausedNs < PAUSE_AFTER_FAILURE_NS;
        return !paused;
    }

    @Override
    public int start(boolean writes, ByteBuffer buffer, int offset, int length, long key, long address) {
        if (lane == null) {
            lane = new RcLane(transport, link, listener, peerToken);
        }
        return lane.start(writes, buffer, offset, length, (int) key, address);
    }

    void flush() {
        if (lane != null) {
            lane.flush();
        }
    }

    void arm() {
        if (lane != null) {
            lane.arm();
        }
    }

    @Override
    public long poll() {
        if (lane == null) {
            return earlierBytes;
        }
        lane.poll();
        return earlierBytes + lane.arrivedBytes();
    }

    @Override
    public boolean hasFailed() {
        return lane != null && lane.hasFailed();
    }

    @Override
    public void settle() {
        RcLane busy = lane;
        if (busy != null) {
            busy.flush();
            if (!RdmTransport.spin(busy::poll, busy::isIdle, SETTLE_TIMEOUT_NS)) {
                // Its writes may yet arrive, after their repeats by frames and what followed those.
                link.fail(new IOException("its device has stopped answering"));
                busy.fail();
            }
        }
    }

    @Override
    public void recover() {
        RcLane failed = requireNonNull(lane);
        lane = null;
        earlierBytes += failed.arrivedBytes();
        paused = failed.arrivedBytes() == 0;
        pausedNs = System.nanoTime();
    }

    /** Takes the peer's new lane, in place of any earlier. */
    void accept(CmId request) throws IOException {
        closePeersLane();
        try {
            Cq cq = new Cq(transport.context, 2, () -> {}, reason -> {});
            peersLane.push(cq);
            peersLane.push(new Qp(transport.context, request, cq, null, 1, 1, reason -> closePeersLane()));
            request.accept(new byte[0]);
        } catch (IOException e) {
            closePeersLane();
            throw e;
        }
        peersLane.addFirst(request::disconnect);
        peersLane.addLast(request);
        request.onEvent(event -> {
            if (event.kind() != CmId.Kind.CONNECTED) {
                closePeersLane();
            }
        });
    }

    private void closePeersLane() {
        CloseHelper.closeAll(peersLane);
        peersLane.clear();
    }

    void close() {
        if (lane != null) {
            lane.fail();
        }
        closePeersLane();
    }
}
