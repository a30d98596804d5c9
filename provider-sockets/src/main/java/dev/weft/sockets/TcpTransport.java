package dev.weft.sockets;

import dev.weft.Address;
import dev.weft.Settings;
import dev.weft.kit.IpPorts;
import dev.weft.kit.link.ChannelListener;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.StreamLinks;
import dev.weft.kit.link.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.function.Consumer;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** Listens and dials on one IP address. */
final class TcpTransport implements Transport {
    private static final int BACKLOG = 4096;
    private static final int KEEP_ALIVE_PROBES = 4;
    private static final int MAX_KEEP_ALIVE_SECONDS = 32767;

    private final Address device;
    private final Reactor reactor;
    private final StreamLinks links;

    TcpTransport(Address device, Reactor reactor) {
        this.device = device;
        this.reactor = reactor;
        links = new StreamLinks(reactor);
    }

    @Override
    public Address resolve(Address address) {
        return IpPorts.resolve(address);
    }

    @Override
    public Listener listen(@Nullable Address address, Settings settings, Consumer<Link> accepted) throws IOException {
        InetSocketAddress wanted = (address == null ? device : address).toSocketAddress();
        ServerSocketChannel server =
                IpPorts.bind(wanted, settings, ServerSocketChannel::open, (channel, at) -> channel.bind(at, BACKLOG));
        try {
            Duration timeout = settings.get(Settings.PEER_TIMEOUT);
            return new ChannelListener(
                    reactor,
                    server,
                    IpPorts.published(device, (InetSocketAddress) server.getLocalAddress()),
                    channel -> links.adapt(tune(channel, timeout)),
                    accepted);
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    @Override
    public Link dial(Address remote, @Nullable Address local, Settings settings) throws IOException {
        InetSocketAddress target = remote.toSocketAddress();
        SocketChannel channel = SocketChannel.open(IpPorts.family(target));
        try {
            tune(channel, settings.get(Settings.PEER_TIMEOUT)).configureBlocking(false);
            // Or else what this connection leaves in TIME_WAIT would keep a restarting server from its port.
            channel.setOption(StandardSocketOptions.SO_REUSEADDR, true);
            // The peer knows this endpoint by the address that it dials from, so dial from the one it listens on.
            InetAddress own = local == null ? null : local.toSocketAddress().getAddress();
            if (own != null && !own.isAnyLocalAddress() && canReach(own, target.getAddress())) {
                channel.bind(new InetSocketAddress(own, 0));
            }
            channel.connect(target);
            return links.adapt(channel);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    private static boolean canReach(InetAddress own, InetAddress target) {
        return own.getClass() == target.getClass() && (target.isLoopbackAddress() || !own.isLoopbackAddress());
    }

    /** Keep-alive finds a vanished host behind a peer that sends no heartbeats, in about the peer timeout. */
    private static SocketChannel tune(SocketChannel channel, Duration timeout) throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        if (channel.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            int seconds = Math.clamp(timeout.toSeconds() / (KEEP_ALIVE_PROBES + 1), 1, MAX_KEEP_ALIVE_SECONDS);
            channel.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, seconds)
                    .setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, seconds)
                    .setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, KEEP_ALIVE_PROBES);
        }
        return channel;
    }
}
