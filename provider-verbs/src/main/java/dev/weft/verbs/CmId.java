package dev.weft.verbs;

import dev.weft.Address;
import dev.weft.verbs.Abi.ConnParam;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An rdma_cm identifier: a listener, or one end of a connection. Its handler runs from the reactor, and may close it. */
final class CmId implements AutoCloseable {
    /** What a request can carry on every kind of port. Answers have more room. */
    static final int MAX_PRIVATE_DATA_BYTES = 56;

    static final String REMOVED = "the device was removed";

    private static final int RESOLVE_TIMEOUT_MS = 2000;
    private static final int RETRIES = 7;
    private static final int ENDLESS_RNR_RETRIES = 7;

    /** InfiniBand's reason for a rejection by the listener's program. */
    private static final int CONSUMER_REJECT = 28;

    enum Kind {
        /** A listener has a request. The event's id is new: answer it or close it. */
        REQUEST,
        /** The route to the peer is known. */
        ROUTED,
        CONNECTED,
        /** The other end's program said no. On iWARP only its private data tells this from {@link #REFUSED}. */
        REJECTED,
        /** Nothing listens there, or no route leads there. Another id may have more luck later. */
        REFUSED,
        /** The peer closed, or its process ended. */
        DISCONNECTED,
        /** The set-up broke or timed out, or the device was removed. */
        FAILED
    }

    /** InfiniBand and RoCE pad private data with zeros. */
    @SuppressWarnings("ArrayRecordComponent") // Events are never compared.
    record Event(Kind kind, CmId id, byte[] privateData, String reason) {}

    private final CmChannel channel;
    private final long pointer;
    private Consumer<Event> handler;
    private @Nullable SleepingCall connecting;
    private boolean closed;

    CmId(CmChannel channel, long pointer, Consumer<Event> handler) {
        this.channel = channel;
        this.pointer = pointer;
        this.handler = handler;
        channel.ids.put(pointer, this);
    }

    void onEvent(Consumer<Event> newHandler) {
        handler = newHandler;
    }

    long verbs() {
        return Libc.pointerAt(pointer + Abi.Id.VERBS);
    }

    Address localAddress() {
        return channel.addressAt(pointer + Abi.Id.ROUTE__ADDR__SRC_ADDR);
    }

    Address remoteAddress() {
        return channel.addressAt(pointer + Abi.Id.ROUTE__ADDR__DST_ADDR);
    }

    void bind(Address address) throws IOException {
        Libc.check(Cma.rdma_bind_addr(pointer, address.toSocketAddressBytes()), "rdma_bind_addr");
    }

    void listen(int backlog) throws IOException {
        Libc.check(Cma.rdma_listen(pointer, backlog), "rdma_listen");
    }

    void resolve(Address source, Address remote) throws IOException {
        Libc.check(
                Cma.rdma_resolve_addr(
                        pointer, source.toSocketAddressBytes(), remote.toSocketAddressBytes(), RESOLVE_TIMEOUT_MS),
                "rdma_resolve_addr");
    }

    /** Returns the queue pair, or 0 with {@code errno}. */
    long createQp(long pd, long attributes) {
        return Cma.rdma_create_qp(pointer, pd, attributes) == 0 ? Libc.pointerAt(pointer + Abi.Id.QP) : 0;
    }

    void destroyQp() {
        stopConnecting();
        Cma.rdma_destroy_qp(pointer);
    }

    /** Needs a {@link Qp}. */
    void connect(byte[] privateData) throws IOException {
        if (channel.context.port.isIwarp()) {
            // Software iWARP makes its TCP connection within the call, which takes two minutes toward a silent host.
            connecting = new SleepingCall("weft-verbs-connect", () -> requestAside(privateData));
        } else {
            request(privateData);
        }
    }

    private void requestAside(byte[] privateData) {
        try {
            request(privateData);
        } catch (IOException e) {
            Event refusal = new Event(Kind.REFUSED, this, new byte[0], String.valueOf(e.getMessage()));
            channel.context.post(() -> {
                if (!closed) {
                    handler.accept(refusal);
                }
            });
        }
    }

    /** Any other call on the id or its queue pair would wait for the connect. */
    private void stopConnecting() {
        if (connecting != null) {
            connecting.interrupt();
        }
    }

    private void request(byte[] privateData) throws IOException {
        try (Block parameters = parameters(privateData)) {
            Libc.check(Cma.rdma_connect(pointer, parameters.address()), "rdma_connect");
        }
    }

    /** Needs a {@link Qp}. */
    void accept(byte[] privateData) throws IOException {
        try (Block parameters = parameters(privateData)) {
            Libc.check(Cma.rdma_accept(pointer, parameters.address()), "rdma_accept");
        }
    }

    private static Block parameters(byte[] privateData) {
        Block block = Block.of(ConnParam.BYTES + privateData.length);
        block.bytes()
                .putLong(ConnParam.PRIVATE_DATA, privateData.length == 0 ? 0 : block.address() + ConnParam.BYTES)
                .put(ConnParam.PRIVATE_DATA_LEN, (byte) privateData.length)
                .put(ConnParam.RESPONDER_RESOURCES, (byte) Abi.RDMA_MAX_RESP_RES)
                .put(ConnParam.INITIATOR_DEPTH, (byte) Abi.RDMA_MAX_INIT_DEPTH)
                .put(ConnParam.FLOW_CONTROL, (byte) 1)
                .put(ConnParam.RETRY_COUNT, (byte) RETRIES)
                .put(ConnParam.RNR_RETRY_COUNT, (byte) ENDLESS_RNR_RETRIES)
                .put(ConnParam.BYTES, privateData);
        return block;
    }

    /** Rejects a request, whose client may have gone, and closes it. */
    void reject(byte[] privateData) {
        if (!closed) {
            Cma.rdma_reject(pointer, privateData, (byte) privateData.length);
            close();
        }
    }

    /** Tells the peer, if there still is one, and has the queue pair flush its requests. */
    void disconnect() {
        if (!closed) {
            stopConnecting();
            Cma.rdma_disconnect(pointer);
        }
    }

    void deliver(int type, int status, byte[] data, CmId subject) {
        if (type == Abi.RDMA_CM_EVENT_ADDR_RESOLVED) {
            if (Cma.rdma_resolve_route(pointer, RESOLVE_TIMEOUT_MS) != 0) {
                deliver(Abi.RDMA_CM_EVENT_ROUTE_ERROR, -Libc.errno(), data, subject);
            }
            return;
        }
        Kind kind = switch (type) {
            case Abi.RDMA_CM_EVENT_CONNECT_REQUEST -> Kind.REQUEST;
            case Abi.RDMA_CM_EVENT_ROUTE_RESOLVED -> Kind.ROUTED;
            case Abi.RDMA_CM_EVENT_ESTABLISHED -> Kind.CONNECTED;
            case Abi.RDMA_CM_EVENT_REJECTED ->
                status == CONSUMER_REJECT || (status < 0 && data.length > 0) ? Kind.REJECTED : Kind.REFUSED;
            case Abi.RDMA_CM_EVENT_ADDR_ERROR, Abi.RDMA_CM_EVENT_ROUTE_ERROR -> Kind.REFUSED;
            case Abi.RDMA_CM_EVENT_DISCONNECTED -> Kind.DISCONNECTED;
            case Abi.RDMA_CM_EVENT_CONNECT_ERROR, Abi.RDMA_CM_EVENT_UNREACHABLE, Abi.RDMA_CM_EVENT_DEVICE_REMOVAL ->
                Kind.FAILED;
            default -> null;
        };
        if (kind != null) {
            handler.accept(new Event(kind, subject, data, describe(type, status)));
        }
    }

    private static String describe(int type, int status) {
        return type == Abi.RDMA_CM_EVENT_DEVICE_REMOVAL
                ? REMOVED
                : Cma.rdma_event_str(type)
                        + (status == 0 ? "" : " (" + (status < 0 ? Libc.strerror(-status) : "reason " + status) + ")");
    }

    /** Close its queue pair first. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            stopConnecting();
            channel.ids.remove(pointer);
            Cma.rdma_destroy_id(pointer);
        }
    }
}
