package dev.weft.udp;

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
import dev.weft.udp.protocol.Limits;
import java.net.SocketException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.UnaryOperator;

/** UDP over IPv4 and IPv6, wherever Java runs. Its addresses are {@code udp://host:port}. */
public final class UdpProvider extends TransportProvider {
    /** The network interfaces to offer. */
    public static final Setting<NameFilter> IFACE = Setting.of(
            "UDP_IFACE", "", NameFilter::parse, "The network interfaces for this provider, in place of FI_IFACE");

    /** How sockets are driven. */
    public static final Setting<UdpIo> IO = Setting.of(
            "UDP_IO", "auto", UdpIo::parse, "native (Linux's batched calls), nio, or auto: native where it works");

    /** Whether a native socket uses segmentation offload, where the kernel has it. */
    public static final Setting<Boolean> OFFLOAD = Setting.ofSwitch(
            "UDP_OFFLOAD", "on", "Let the kernel cut and join datagrams; turn it off for a faulty driver");

    /** A ceiling on the interface's MTU. The largest DGRAM message follows the value that discovery saw. */
    public static final Setting<Integer> MTU = Setting.ofSize(
            "UDP_MTU", "64k", 576, 1 << 16, "Send no IP packet larger than this, whatever the interface allows");

    /** The bytes that one RDM connection buffers in each direction. */
    public static final Setting<Integer> WINDOW = Setting.ofSize(
            "UDP_WINDOW",
            "1m",
            Limits.MIN_WINDOW_BYTES,
            1 << 28,
            "Bytes that an RDM connection buffers each way, and so the most that it moves in a round trip");

    /** The size of the kernel's buffers. */
    public static final Setting<Integer> SOCKET_BUFFER = Setting.ofSize(
            "UDP_SOCKET_BUFFER",
            "4m",
            1 << 16,
            1 << 30,
            "Bytes to ask for in a socket's send and receive buffers; the system may grant fewer");

    /** How far multicast goes. */
    public static final Setting<Integer> MULTICAST_TTL = Setting.ofSize(
            "UDP_MULTICAST_TTL", "1", 0, 255, "Hop limit of multicast: 0 stays on the host, and 1 on its network");

    /** For {@link ServiceLoader}. */
    public UdpProvider() {}

    @Override
    public String name() {
        return "udp";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(IFACE, IO, OFFLOAD, MTU, WINDOW, SOCKET_BUFFER, MULTICAST_TTL);
    }

    @Override
    public void discover(Hints hints, Findings findings) {
        for (Device device : IpDevices.find(name(), Device.Kind.KERNEL_DATAGRAM, IFACE, hints, findings)) {
            try {
                int maxDatagramBytes = Nic.of(device, hints.settings())
                        .maxDatagramBytes(requireNonNull(device.source())
                                .toSocketAddress()
                                .getAddress());
                boolean remote = device.role() != Device.Role.LOOPBACK;
                Capability reach = remote ? Capability.REMOTE_COMM : Capability.LOCAL_COMM;
                findings.offer(offer(device, EndpointType.RDM, "FI_PROTO_WEFT_UDP", remote));
                findings.offer(datagramOffer(device, "FI_PROTO_UDP", maxDatagramBytes, Capability.MULTICAST, reach));
            } catch (SocketException e) {
                findings.absent(
                        "the MTU of " + device.domain() + " cannot be read: " + e.getMessage(),
                        "see the interfaces with: ip link");
            }
        }
    }

    @Override
    protected Transport openTransport(Info info, Reactor reactor) {
        return new UdpTransport(info, reactor, UnaryOperator.identity());
    }
}
