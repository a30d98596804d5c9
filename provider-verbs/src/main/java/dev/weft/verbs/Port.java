package dev.weft.verbs;

import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A port of an RDMA device, as sysfs describes it.
 *
 * @param device the kernel's name for the device
 * @param number its number on the device, from 1
 * @param name the domain's name: the device's, and after the first port {@code :number}
 * @param layer what it speaks
 * @param state the kernel's word for its state, such as {@code ACTIVE}
 * @param speedMbps its speed, or 0 if that is unknown
 * @param lid its InfiniBand address
 * @param interfaces the network interfaces whose IP addresses lead to it
 * @param gids its RoCE addresses, from the best
 */
record Port(
        String device,
        int number,
        String name,
        Layer layer,
        String state,
        long speedMbps,
        int lid,
        List<String> interfaces,
        List<Gid> gids) {

    enum Layer {
        INFINIBAND("InfiniBand"),
        ROCE("RoCE"),
        IWARP("iWARP");

        final String label;

        Layer(String label) {
            this.label = label;
        }
    }

    /**
     * An entry of the GID table.
     *
     * @param index its place
     * @param address the IP address that it stands for
     * @param routable whether it is RoCE v2's
     */
    record Gid(int index, InetAddress address, boolean routable) {}

    boolean isIwarp() {
        return layer == Layer.IWARP;
    }

    /** The {@code IBV_ACCESS} flags of a buffer that a read fills. On iWARP its answer is a write. */
    int readSinkAccess() {
        return Abi.IBV_ACCESS_LOCAL_WRITE | (isIwarp() ? Abi.IBV_ACCESS_REMOTE_WRITE : 0);
    }

    /** The entry to send from as this address, or with null as any. */
    @Nullable
    Gid gidFor(@Nullable InetAddress address) {
        return gids.stream()
                .filter(gid -> address == null || gid.address().equals(address))
                .findFirst()
                .orElse(null);
    }
}
