package dev.weft.sockets;

import static java.util.Objects.requireNonNull;

import dev.weft.Capability;
import dev.weft.Device;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.NameFilter;
import dev.weft.Setting;
import dev.weft.kit.IpDevices;
import dev.weft.kit.TransportProvider;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import java.util.List;
import java.util.ServiceLoader;

/** TCP over IPv4 and IPv6, wherever Java runs. Its addresses are {@code sockets://host:port}, or {@code tcp://}. */
public final class SocketsProvider extends TransportProvider {
    /** The network interfaces to offer. */
    public static final Setting<NameFilter> IFACE = Setting.of(
            "SOCKETS_IFACE", "", NameFilter::parse, "The network interfaces for this provider, in place of FI_IFACE");

    /** For {@link ServiceLoader}. */
    public SocketsProvider() {}

    @Override
    public String name() {
        return "sockets";
    }

    @Override
    public List<String> names() {
        return List.of(name(), "tcp");
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(IFACE);
    }

    @Override
    public void discover(Hints hints, Findings findings) {
        for (Device device : IpDevices.find(name(), Device.Kind.KERNEL_STREAM, IFACE, hints, findings)) {
            for (EndpointType type : EndpointType.values()) {
                findings.offer(offer(
                        device, type, "FI_PROTO_SOCK_TCP", device.role() != Device.Role.LOOPBACK, Capability.MSG));
            }
        }
    }

    @Override
    protected Transport openTransport(Info info, Reactor reactor) {
        return new TcpTransport(requireNonNull(info.offer().device().source()), reactor);
    }
}
