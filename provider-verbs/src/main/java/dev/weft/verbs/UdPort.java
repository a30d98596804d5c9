package dev.weft.verbs;

import dev.weft.Address;
import dev.weft.Settings;
import dev.weft.kit.link.DatagramPort;
import dev.weft.kit.link.Reactor;
import dev.weft.verbs.Abi.Grh;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * A UD queue pair as a datagram socket, with a ring of registered buffers each way. The first send in a pass is posted
 * at once, and those behind it together when the pass ends.
 */
final class UdPort implements DatagramPort {
    /** The key that libfabric's verbs datagrams use too. */
    private static final int QKEY = 0x11111111;

    private static final int MIN_DEPTH = 4;

    /** An endpoint takes no more than this fraction of the locked-memory limit. */
    private static final int LIMIT_SHARES = 4;

    private static final int CLOSING_POLLS = 1000;

    private final Context context;
    private final Reactor reactor;
    private final int depth;
    private final int slotBytes;
    private final Registration slots;
    private final Cq cq;
    private final Qp qp;
    private final UdPeers peers;
    private final SendChain sends;
    private final ReceiveChain receives;
    private final Address address;
    private final ArrayDeque<AutoCloseable> undo = new ArrayDeque<>();
    private final Runnable endOfPass = this::endOfPass;
    private final Consumer<String> onFailure = this::fail;
    private final Consumer<String> onDeviceTrouble = this::failIfDeviceIsLost;
    private Runnable onReady = () -> {};
    private long started;
    private long finished;
    private long drops;
    private boolean gathers;
    private @Nullable String failure;

    UdPort(UdTransport transport, Port.@Nullable Gid gid, Settings settings) throws IOException {
        context = transport.context;
        reactor = transport.reactor;
        String scheme = transport.info.provider().name();
        slotBytes = Grh.BYTES + transport.info.offer().maxMessageBytes();
        long affordable = Math.max(MIN_DEPTH, Registration.LOCKABLE_BYTES / LIMIT_SHARES / (2L * slotBytes));
        depth = context.limits.clampDepth((int) Math.min(settings.get(VerbsProvider.QUEUE_DEPTH), affordable));
        sends = new SendChain(context, Cq.BATCH);
        receives = new ReceiveChain(context, Cq.BATCH);
        try {
            slots = Registration.allocate(context, 2 * depth * slotBytes, Abi.IBV_ACCESS_LOCAL_WRITE);
            undo.push(slots);
            peers = new UdPeers(context, scheme, gid);
            undo.push(peers);
            cq = new Cq(context, 2 * depth, () -> onReady.run(), onFailure);
            undo.push(cq);
            qp = new Qp(context, null, cq, null, depth, depth, onFailure);
            undo.push(qp);
            qp.startDatagrams(context.port.number(), QKEY);
            for (int slot = 0; slot < depth; slot++) {
                expect(slot);
            }
            receives.post(qp);
        } catch (IOException e) {
            CloseHelper.closeAll(undo);
            throw e;
        }
        address = new UdAddress(qp.number, gid == null ? null : gid.address(), context.port.lid()).toAddress(scheme);
        context.addUser(onDeviceTrouble);
    }

    // A receive's id is its slot's complement, and a send's is its place in the order of sends.
    private void expect(int slot) throws IOException {
        receives.add(~slot, slots.address() + (long) slot * slotBytes, slotBytes, slots.lkey());
        if (receives.isFull()) {
            receives.post(qp);
        }
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public void onReady(Runnable callback) {
        onReady = callback;
    }

    @Override
    public boolean send(Address destination, ByteBuffer buffer, int offset, int length) throws IOException {
        if (failure != null) {
            throw new IOException(failure);
        }
        UdPeers.Route route = started - finished == depth ? null : peers.routeTo(destination, started == finished);
        if (route == null) {
            return false;
        }
        int at = (depth + (int) (started % depth)) * slotBytes;
        slots.bytes().put(at, buffer, offset, length);
        int flags = length > 0 && length <= qp.inlineBytes ? Abi.IBV_SEND_INLINE : 0;
        sends.add(started++, Abi.IBV_WR_SEND, slots.address() + at, length, slots.lkey(), flags)
                .datagram(route.handle(), route.qpNumber(), QKEY);
        if (!gathers || sends.isFull()) {
            flush();
        }
        if (!gathers) {
            gathers = true;
            reactor.defer(endOfPass);
        }
        return true;
    }

    private void endOfPass() {
        gathers = false;
        flush();
    }

    private void flush() {
        try {
            if (sends.size() > 0 && failure == null) {
                sends.signal().post(qp);
                onReady.run();
            }
        } catch (IOException e) {
            fail(String.valueOf(e.getMessage()));
        }
    }

    // Datagrams outlast a port that goes down. A lost device would leave the ring of sends full for ever.
    private void failIfDeviceIsLost(String reason) {
        if (context.isLost()) {
            fail(reason);
        }
    }

    private void fail(String reason) {
        failure = failure == null ? reason : failure;
        onReady.run();
    }

    @Override
    public int poll(Reader reader) {
        try {
            int count = failure == null ? cq.poll() : 0;
            for (int i = 0; i < count; i++) {
                take(i, reader);
            }
            receives.post(qp);
            return count;
        } catch (IOException e) {
            fail(String.valueOf(e.getMessage()));
            return 0;
        }
    }

    private void take(int entry, Reader reader) throws IOException {
        long id = cq.id(entry);
        boolean succeeded = cq.status(entry) == Abi.IBV_WC_SUCCESS;
        if (!succeeded && (id >= 0 || cq.status(entry) == Abi.IBV_WC_WR_FLUSH_ERR)) {
            fail("the device reports: " + cq.describeStatus(entry));
        } else if (id >= 0) {
            finished = id + 1;
        } else {
            int at = (int) ~id * slotBytes;
            if (succeeded && cq.length(entry) >= Grh.BYTES) {
                Address source = peers.source(cq.sourceQpNumber(entry), cq.sourceLid(entry), slots.bytes(), at);
                reader.read(source, slots.bytes(), at + Grh.BYTES, cq.length(entry) - Grh.BYTES);
            } else {
                drops++;
            }
            expect((int) ~id);
        }
    }

    @Override
    public boolean pollsMemory() {
        return true;
    }

    @Override
    public boolean arm() {
        try {
            return failure != null || !cq.arm();
        } catch (IOException e) {
            failure = e.getMessage();
            return true;
        }
    }

    @Override
    public long drops() {
        return drops;
    }

    @Override
    public void close() {
        onReady = () -> {};
        context.removeUser(onDeviceTrouble);
        flush();
        for (int i = 0; i < CLOSING_POLLS && finished < started && failure == null; i++) {
            poll((source, buffer, offset, length) -> {});
        }
        failure = "the endpoint is closed";
        CloseHelper.closeAll(undo);
        undo.clear();
    }
}
