package dev.weft.udp;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.EndpointType;
import dev.weft.FabricException;
import dev.weft.Info;
import dev.weft.Log;
import dev.weft.Settings;
import dev.weft.kit.IpPorts;
import dev.weft.kit.link.DatagramPort;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import dev.weft.udp.socket.PacketSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Opens one socket for each endpoint of a domain. */
final class UdpTransport implements Transport {
    private final Info info;
    private final Address device;
    private final Reactor reactor;
    private final UnaryOperator<PacketSocket> network;
    private final Map<Address, ReliablePort> ports = new HashMap<>();

    /**
     * For the device of an offer.
     *
     * @param network stands between each socket and its user, so that a bad network can be simulated
     */
    UdpTransport(Info info, Reactor reactor, UnaryOperator<PacketSocket> network) {
        this.info = info;
        this.reactor = reactor;
        this.network = network;
        device = requireNonNull(info.offer().device().source());
    }

    @Override
    public Address resolve(Address address) {
        Address resolved = IpPorts.resolve(address);
        if (resolved.toSocketAddress().getAddress().isMulticastAddress()
                && info.offer().type() != EndpointType.DGRAM) {
            throw new IllegalArgumentException(address + " is a multicast group, which only a DGRAM endpoint can use");
        }
        return resolved;
    }

    @Override
    public Listener listen(@Nullable Address address, Settings settings, Consumer<Link> accepted) throws IOException {
        ReliablePort port =
                bind(address, settings, binding -> new ReliablePort(binding, reactor, accepted, ports::remove));
        ports.put(port.boundAddress(), port);
        return port;
    }

    @Override
    public Link dial(Address remote, @Nullable Address local, Settings settings) {
        ReliablePort port = ports.get(local);
        if (port == null) {
            throw new FabricException("udp dials only from the socket of an open RDM endpoint");
        }
        return port.dial(remote.toSocketAddress());
    }

    @Override
    public DatagramPort openDatagramPort(@Nullable Address address, Settings settings) throws IOException {
        return bind(address, settings, binding -> new PlainPort(binding, reactor));
    }

    private interface PortMaker<T> {
        T make(Binding binding) throws IOException;
    }

    private <T> T bind(@Nullable Address address, Settings settings, PortMaker<T> maker) throws IOException {
        InetSocketAddress wanted = (address == null ? device : address).toSocketAddress();
        int bufferBytes = settings.get(UdpProvider.SOCKET_BUFFER);
        // The members of a group on one host share its port. Anyone else should hear that a port is taken.
        boolean shared = wanted.getAddress().isAnyLocalAddress()
                && wanted.getPort() != 0
                && info.hints().required().contains(Capability.MULTICAST);
        DatagramChannel channel = IpPorts.bind(
                wanted,
                settings,
                DatagramChannel::open,
                (unbound, at) -> unbound.setOption(StandardSocketOptions.SO_REUSEADDR, shared)
                        .setOption(StandardSocketOptions.SO_RCVBUF, bufferBytes)
                        .setOption(StandardSocketOptions.SO_SNDBUF, bufferBytes)
                        .bind(at)
                        .configureBlocking(false));
        try {
            int port = ((InetSocketAddress) channel.getLocalAddress()).getPort();
            InetSocketAddress bound = new InetSocketAddress(wanted.getAddress(), port);
            return maker.make(new Binding(
                    channel,
                    network.apply(PacketSockets.open(info.offer().type(), settings, channel, Log.of(info.provider()))),
                    Nic.of(info.offer().device(), settings),
                    bound,
                    IpPorts.published(device, bound),
                    settings));
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }
}
