package dev.weft.kit;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Device;
import dev.weft.FabricException;
import dev.weft.Hints;
import dev.weft.NameFilter;
import dev.weft.Provider;
import dev.weft.Setting;
import dev.weft.Settings;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The host's IP addresses as devices, for any provider that runs over IP. */
public final class IpDevices {
    private static final Pattern CONTAINER_BRIDGE =
            Pattern.compile("docker.*|br-[0-9a-f]{12}|virbr.*|lx[cd]br.*|cni.*|podman.*|veth.*");
    private static final Path SYS_NET = Path.of("/sys/class/net");

    /** Reserved for documentation, so only a default route leads there. Asking for a route sends nothing. */
    private static final List<String> OFF_LINK_ADDRESSES = List.of("203.0.113.77", "2001:db8:77::77");

    private final String scheme;
    private final Device.Kind kind;
    private final @Nullable InetAddress source;
    private final @Nullable InetAddress destination;
    private final Optional<InetAddress> routed;
    private final List<InetAddress> byDefaultRoute;

    private IpDevices(String scheme, Device.Kind kind, Hints hints) {
        this.scheme = scheme;
        this.kind = kind;
        source =
                hints.source() == null ? null : hints.source().toSocketAddress().getAddress();
        destination = hints.destination() == null
                ? null
                : hints.destination().toSocketAddress().getAddress();
        routed = Optional.ofNullable(destination).flatMap(IpDevices::sourceFor);
        byDefaultRoute = OFF_LINK_ADDRESSES.stream()
                .flatMap(text -> sourceFor(new InetSocketAddress(text, 0).getAddress()).stream())
                .toList();
    }

    /**
     * One device for each address of each running interface that suits the hints' source and destination. If there is
     * none, the reason goes to {@code findings}.
     *
     * @param own the provider's setting that chooses interfaces by name; where it names none, {@link Settings#IFACE} does
     */
    public static List<Device> find(
            String scheme, Device.Kind kind, Setting<NameFilter> own, Hints hints, Provider.Findings findings) {
        Setting<NameFilter> interfaces = hints.settings().get(own).names().isEmpty() ? Settings.IFACE : own;
        NameFilter chosen = hints.settings().get(interfaces);
        try {
            IpDevices survey = new IpDevices(scheme, kind, hints);
            List<String> running = new ArrayList<>();
            List<Device> devices = new ArrayList<>();
            for (NetworkInterface nic : NetworkInterface.networkInterfaces().toList()) {
                if (nic.isUp()) {
                    running.add(nic.getName());
                    if (chosen.allows(List.of(nic.getName().toLowerCase(Locale.ROOT)))) {
                        survey.addDevices(nic, devices);
                    }
                }
            }
            if (devices.isEmpty()) {
                survey.explain(running, interfaces, chosen, findings);
            }
            return List.copyOf(devices);
        } catch (FabricException e) {
            findings.absent(String.valueOf(e.getMessage()), "check the name, or give an IP address");
        } catch (SocketException e) {
            findings.absent(
                    "the network interfaces cannot be listed: " + e.getMessage(),
                    "bring one up, as with: ip link set lo up");
        }
        return List.of();
    }

    private void explain(
            List<String> running, Setting<NameFilter> setting, NameFilter chosen, Provider.Findings findings) {
        if (running.isEmpty()) {
            findings.absent("no network interface is up", "bring one up, as with: ip link set lo up");
        } else if (running.stream().noneMatch(name -> chosen.allows(List.of(name.toLowerCase(Locale.ROOT))))) {
            findings.absent(
                    setting + "=" + chosen + " leaves no interface that is up",
                    "choose among: " + String.join(", ", running));
        } else {
            findings.absent(
                    "no interface in use has an address"
                            + (source == null ? "" : " that is " + source.getHostAddress())
                            + (destination == null ? "" : " that reaches " + destination.getHostAddress()),
                    "see the addresses with: ip address"
                            + (chosen.names().isEmpty() ? "" : "; or change " + setting + "=" + chosen));
        }
    }

    private void addDevices(NetworkInterface nic, List<Device> devices) throws SocketException {
        for (InterfaceAddress assigned : nic.getInterfaceAddresses()) {
            // The whole of 127/8 is this host's, though the interface lists one address.
            boolean otherLoopback = source instanceof Inet4Address
                    && source.isLoopbackAddress()
                    && assigned.getAddress() instanceof Inet4Address
                    && assigned.getAddress().isLoopbackAddress();
            InetAddress ip = otherLoopback ? requireNonNull(source) : assigned.getAddress();
            if (suits(ip)) {
                devices.add(new Device(
                        network(ip, assigned.getNetworkPrefixLength()),
                        nic.getName(),
                        ip instanceof Inet4Address ? AddressFormat.IPV4 : AddressFormat.IPV6,
                        Address.of(scheme, new InetSocketAddress(ip, 0)),
                        kind,
                        role(nic, ip),
                        speedMbps(nic)));
            }
        }
    }

    private boolean suits(InetAddress ip) {
        boolean bindable = source == null
                || source.equals(ip)
                || (source.isAnyLocalAddress() && (source instanceof Inet6Address || ip instanceof Inet4Address));
        if (destination == null || !bindable) {
            return bindable;
        }
        // An endpoint that is to talk over loopback listens nowhere else, unless it asks to.
        boolean onLoopback = destination.isLoopbackAddress() || destination.isAnyLocalAddress();
        return ip.getClass() == destination.getClass() && (ip.isLoopbackAddress() == onLoopback || ip.equals(source));
    }

    private Device.Role role(NetworkInterface nic, InetAddress ip) throws SocketException {
        if (nic.isLoopback() && ip.isLoopbackAddress()) {
            return Device.Role.LOOPBACK;
        }
        if (routed.equals(Optional.of(ip))) {
            return Device.Role.ROUTED_TO_DESTINATION;
        }
        if (byDefaultRoute.contains(ip) && !ip.isLinkLocalAddress()) {
            return Device.Role.DEFAULT_ROUTE;
        }
        return ip.isLinkLocalAddress()
                        || CONTAINER_BRIDGE.matcher(nic.getName()).matches()
                ? Device.Role.BRIDGE_OR_LINK_LOCAL
                : Device.Role.ORDINARY;
    }

    /** The local address that the kernel would send from. */
    private static Optional<InetAddress> sourceFor(InetAddress target) {
        try (DatagramSocket probe = new DatagramSocket()) {
            probe.connect(new InetSocketAddress(target, 9));
            return Optional.of(probe.getLocalAddress());
        } catch (SocketException | UnsupportedOperationException | IllegalArgumentException noRoute) {
            return Optional.empty();
        }
    }

    private String network(InetAddress ip, int prefixBits) {
        byte[] bytes = ip.getAddress();
        for (int bit = prefixBits; bit < 8 * bytes.length; bit++) {
            bytes[bit / 8] &= (byte) ~(0x80 >> bit % 8);
        }
        try {
            return Address.of(scheme, new InetSocketAddress(InetAddress.getByAddress(bytes), 0))
                            .host() + "/" + prefixBits;
        } catch (UnknownHostException e) {
            throw new AssertionError("the bytes came from an address", e);
        }
    }

    private static long speedMbps(NetworkInterface nic) {
        try {
            return Math.max(
                    Long.parseLong(
                            Files.readString(SYS_NET.resolve(nic.getName()).resolve("speed"))
                                    .strip()),
                    0);
        } catch (IOException | NumberFormatException unknown) {
            return 0;
        }
    }
}
