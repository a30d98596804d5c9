package dev.weft.verbs;

import dev.weft.Address;
import dev.weft.verbs.Abi.CmEvent;
import dev.weft.verbs.Abi.ConnParam;
import dev.weft.verbs.Abi.EventChannel;
import dev.weft.verbs.Abi.IbvContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A domain's rdma_cm event channel, which makes its ids and tells each of its events. All use one local IP address. */
final class CmChannel implements AutoCloseable {
    private static final int BACKLOG = 1024;
    private static final int PORT_ATTEMPTS = 8;

    final Map<Long, CmId> ids = new HashMap<>();
    final Context context;
    private final Address ip;
    private final long pointer;

    CmChannel(Context context, Address ip) throws IOException {
        this.context = context;
        this.ip = new Address(ip.scheme(), ip.host(), 0);
        pointer = Libc.created(Cma.rdma_create_event_channel(), "rdma_create_event_channel");
    }

    int fd() {
        return Libc.intAt(pointer + EventChannel.FD);
    }

    /** Returns rdma_cm's context for the device, which an id that is bound to it keeps alive until the close. */
    long holdDevice(String name, Consumer<String> onRemoval) throws IOException {
        CmId anchor = create(event -> onRemoval.accept(event.reason()));
        anchor.bind(ip);
        long verbs = anchor.verbs();
        String found = verbs == 0 ? "no device" : Ibv.ibv_get_device_name(Libc.pointerAt(verbs + IbvContext.DEVICE));
        if (!found.equals(name)) {
            throw new IOException("rdma_cm gives " + ip.host() + " to " + found + ", not to " + name);
        }
        return verbs;
    }

    private CmId create(Consumer<CmId.Event> handler) throws IOException {
        long[] id = {0};
        Libc.check(Cma.rdma_create_id(pointer, id, 0, Abi.RDMA_PS_TCP), "rdma_create_id");
        return new CmId(this, id[0], handler);
    }

    /**
     * Starts to listen. The handler gets each {@code REQUEST}, and {@code FAILED} if the device is removed.
     *
     * @param address null for any port; a wildcard stands for the device's address
     */
    CmId listen(@Nullable Address address, Consumer<CmId.Event> handler) throws IOException {
        InetSocketAddress wanted = (address == null ? ip : address).toSocketAddress();
        if (!wanted.getAddress().isAnyLocalAddress()
                && !wanted.getAddress().equals(ip.toSocketAddress().getAddress())) {
            throw new IOException("this domain's device has the address " + ip.host());
        }
        for (int attempt = 1; ; attempt++) {
            CmId id = create(handler);
            try {
                id.bind(new Address(ip.scheme(), ip.host(), wanted.getPort()));
                id.listen(BACKLOG);
                return id;
            } catch (IOException e) {
                id.close();
                // A port that rdma_cm finds free may be taken in TCP, which software iWARP shares.
                if (wanted.getPort() != 0 || attempt == PORT_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** Starts to look for a route. The handler gets {@code ROUTED}, and may then make a queue pair and connect. */
    CmId resolve(Address remote, Consumer<CmId.Event> handler) throws IOException {
        CmId id = create(handler);
        try {
            id.resolve(ip, remote);
            return id;
        } catch (IOException e) {
            id.close();
            throw e;
        }
    }

    void drain() {
        long[] out = {0};
        while (Cma.rdma_get_cm_event(pointer, out) == 0) {
            long event = out[0];
            long subject = Libc.pointerAt(event + CmEvent.ID);
            int type = Libc.intAt(event + CmEvent.EVENT);
            int status = Libc.intAt(event + CmEvent.STATUS);
            boolean isRequest = type == Abi.RDMA_CM_EVENT_CONNECT_REQUEST;
            CmId owner = ids.get(isRequest ? Libc.pointerAt(event + CmEvent.LISTEN_ID) : subject);
            byte[] data = privateData(event + CmEvent.PARAM);
            Cma.rdma_ack_cm_event(event); // First, since destroying an id waits for it.
            if (owner != null) {
                owner.deliver(type, status, data, isRequest ? new CmId(this, subject, unowned -> {}) : owner);
            }
        }
    }

    private static byte[] privateData(long parameters) {
        long data = Libc.pointerAt(parameters + ConnParam.PRIVATE_DATA);
        return Libc.bytesAt(data, data == 0 ? 0 : Libc.bytesAt(parameters + ConnParam.PRIVATE_DATA_LEN, 1)[0] & 0xff);
    }

    Address addressAt(long socketAddress) {
        return Address.fromSocketAddressBytes(ip.scheme(), Libc.bytesAt(socketAddress, Abi.SockaddrIn6.BYTES));
    }

    @Override
    public void close() {
        List.copyOf(ids.values()).forEach(CmId::close);
        Cma.rdma_destroy_event_channel(pointer);
    }
}
