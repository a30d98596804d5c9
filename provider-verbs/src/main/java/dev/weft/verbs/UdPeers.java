package dev.weft.verbs;

import dev.weft.Address;
import dev.weft.verbs.Abi.AhAttr;
import dev.weft.verbs.Abi.Grh;
import java.io.IOException;
import java.net.Inet4Address;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a datagram queue pair remembers of others: the way to each destination, and the name of each source. */
final class UdPeers implements AutoCloseable {
    /** Anyone can send from ever new addresses. */
    private static final int MAX_REMEMBERED = 4096;

    private static final int GID_BYTES = 16;
    private static final int IPV4_BYTES = 4;

    /** RoCE v2 over IPv4 puts its 20-byte header at the end of the room for a route header. */
    private static final int IPV4_SOURCE = Grh.BYTES - 2 * IPV4_BYTES;

    private static final byte HOP_LIMIT = 64;

    /** An address handle, and the queue pair behind it. */
    record Route(long handle, int qpNumber) {}

    private final Context context;
    private final String scheme;
    private final Port.@Nullable Gid own;
    private final Map<Address, Route> routes = new HashMap<>();
    private final Map<ByteBuffer, Address> sources = new HashMap<>();
    private final ByteBuffer sourceKey = ByteBuffer.allocate(2 * Integer.BYTES + GID_BYTES);

    UdPeers(Context context, String scheme, Port.@Nullable Gid own) {
        this.context = context;
        this.scheme = scheme;
        this.own = own;
    }

    /** Null if old routes must be forgotten first, which they can be only while no send is in flight. */
    @Nullable
    Route routeTo(Address destination, boolean isIdle) throws IOException {
        Route route = routes.get(destination);
        if (route == null && (isIdle || routes.size() < MAX_REMEMBERED)) {
            if (routes.size() == MAX_REMEMBERED) {
                close();
            }
            UdAddress to = UdAddress.parse(destination);
            route = new Route(createHandle(to), to.qpNumber());
            routes.put(destination, route);
        }
        return route;
    }

    private long createHandle(UdAddress to) throws IOException {
        try (Block block = Block.of(AhAttr.BYTES)) {
            ByteBuffer attributes = block.bytes();
            attributes.putShort(AhAttr.DLID, (short) to.lid()).put(AhAttr.PORT_NUM, (byte) context.port.number());
            if (own != null && to.gid() != null) {
                byte[] ip = to.gid().getAddress();
                attributes
                        .putShort(
                                AhAttr.GRH__DGID + GID_BYTES - IPV4_BYTES - Short.BYTES,
                                (short) -1) // as ::ffff:a.b.c.d
                        .put(AhAttr.GRH__DGID + GID_BYTES - ip.length, ip)
                        .put(AhAttr.GRH__SGID_INDEX, (byte) own.index())
                        .put(AhAttr.GRH__HOP_LIMIT, HOP_LIMIT)
                        .put(AhAttr.IS_GLOBAL, (byte) 1);
            }
            return Libc.created(Ibv.ibv_create_ah(context.pd, block.address()), "ibv_create_ah");
        }
    }

    /** The sender of a datagram whose route header is at this offset. */
    Address source(int qpNumber, int lid, ByteBuffer buffer, int header) {
        boolean ipv4 = own != null && own.routable() && own.address() instanceof Inet4Address;
        int ipBytes = own == null ? 0 : ipv4 ? IPV4_BYTES : GID_BYTES;
        int ipAt = header + (ipv4 ? IPV4_SOURCE : Grh.SGID);
        sourceKey.putInt(0, qpNumber).putInt(Integer.BYTES, own == null ? lid : 0);
        sourceKey.put(2 * Integer.BYTES, buffer, ipAt, ipBytes);
        Address source = sources.get(sourceKey);
        if (source == null) {
            if (sources.size() == MAX_REMEMBERED) {
                sources.clear();
            }
            byte[] ip = new byte[ipBytes];
            buffer.get(ipAt, ip);
            source = new UdAddress(qpNumber, own == null ? null : Sysfs.ipAddress(ip), lid).toAddress(scheme);
            sources.put(ByteBuffer.wrap(sourceKey.array().clone()), source);
        }
        return source;
    }

    @Override
    public void close() {
        routes.values().forEach(route -> Ibv.ibv_destroy_ah(route.handle()));
        routes.clear();
    }
}
