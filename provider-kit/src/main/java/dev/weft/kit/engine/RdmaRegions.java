package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.MemoryRegion;
import dev.weft.Operation;
import dev.weft.Status;
import dev.weft.kit.link.Rdma;
import dev.weft.kit.memory.Rights;
import dev.weft.kit.memory.Windows;
import dev.weft.kit.wire.Frame;
import dev.weft.kit.wire.Ranges;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongHashSet;

/** Reads and writes on a peer's regions by RDMA, and the same for the peer on ours. Atomics always go by frames. */
final class RdmaRegions extends Bypass {
    private static final int DESCRIPTION_BYTES = 32;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** One buffer of a peer's region. */
    private record Window(long key, long start, int length, int rights, Rdma.Place place) {}

    private final Session session;
    private final Operations operations;
    private final Rdma rdma;
    private final RdmaTransfers transfers;
    private final Long2ObjectHashMap<Window> windows = new Long2ObjectHashMap<>();

    /** The keys of our regions that the peer has had described. */
    private final LongHashSet described = new LongHashSet();

    RdmaRegions(Session session, Operations operations, Rdma rdma, RdmaTransfers transfers) {
        super(operations);
        this.session = session;
        this.operations = operations;
        this.rdma = rdma;
        this.transfers = transfers;
    }

    /** Describes the buffer of our region that holds this offset, and returns the description's size; 0 if it cannot. */
    int describe(long key, RegionTable.Entry region, long offset, ByteBuffer out) {
        Windows memory = region.allocation().memory();
        Rdma.Place place = region.rights() != 0 && region.writeCounter() == null && memory.contains(offset, 1)
                ? rdma.openRegion(memory.window(offset))
                : null;
        if (place == null) {
            return 0;
        }
        described.add(key);
        long start = offset - memory.index(offset);
        out.duplicate()
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(0, place.key())
                .putLong(8, place.address())
                .putLong(16, start)
                .putInt(24, (int) Math.min(memory.window(offset).capacity(), memory.sizeBytes() - start))
                .putInt(28, region.rights());
        return DESCRIPTION_BYTES;
    }

    /** The fabric's keys are short and come round again, so the peer must not keep that of a closed region. */
    void closed(long key) {
        if (described.remove(key)) {
            Op notice = operations.acquire(Frame.Kind.REVOKE, key, Status.OK);
            session.outbound.queueAnswer(notice);
        }
    }

    void revoked(long key) {
        windows.values().removeIf(window -> window.key() == key);
    }

    void forgetAll() {
        windows.clear();
    }

    @Override
    long partOf(Ranges range) {
        return range.key(0) ^ (range.offset(0) / MemoryRegion.WINDOW_BYTES * GOLDEN_RATIO);
    }

    @Override
    boolean knows(Ranges range) {
        return windows.containsKey(partOf(range));
    }

    @Override
    boolean learn(Ranges range, ByteBuffer description, int length) throws ProtocolException {
        if (length != DESCRIPTION_BYTES) {
            throw new ProtocolException("the peer described a region in " + length + " bytes");
        }
        if (windows.size() >= MAX_REMEMBERED_KEYS) {
            forgetAll();
        }
        ByteBuffer in = description.duplicate().order(ByteOrder.LITTLE_ENDIAN);
        Rdma.Place place = new Rdma.Place(in.getLong(0), in.getLong(8));
        windows.put(partOf(range), new Window(range.key(0), in.getLong(16), in.getInt(24), in.getInt(28), place));
        return true;
    }

    @Override
    boolean allows(Op op, Ranges range) {
        Window window = windows.get(partOf(range));
        if (window == null || op.operation == Operation.ATOMIC || !transfers.canMove(op)) {
            return false;
        }
        long index = range.offset(0) - window.start();
        return window.key() == range.key(0)
                && (window.rights() & (op.operation == Operation.READ ? Rights.READ : Rights.WRITE)) != 0
                && index >= 0
                && op.length <= window.length() - index;
    }

    @Override
    void run(Op op) {
        Ranges range = op.detail().ranges;
        Window window = requireNonNull(windows.get(partOf(range)));
        transfers.add(op, window.place(), range.offset(0) - window.start());
    }
}
