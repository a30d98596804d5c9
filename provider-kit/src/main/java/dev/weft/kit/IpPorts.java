package dev.weft.kit;

import dev.weft.Address;
import dev.weft.PortRange;
import dev.weft.Settings;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.nio.channels.NetworkChannel;
import java.util.concurrent.ThreadLocalRandom;

/** The ports of a provider that runs over TCP or UDP: which one to bind, and how peers name it. */
public final class IpPorts {
    private IpPorts() {}

    /**
     * Opens a channel, as {@code ServerSocketChannel::open} does.
     *
     * @param <C> the kind of channel
     */
    public interface Opener<C extends NetworkChannel> {
        /** A new channel that is not bound. */
        C open(ProtocolFamily family) throws IOException;
    }

    /**
     * Sets a channel's options and binds it.
     *
     * @param <C> the kind of channel
     */
    public interface Binder<C extends NetworkChannel> {
        /** Throws {@link BindException} if the port is taken. */
        void bind(C channel, InetSocketAddress address) throws IOException;
    }

    /** A channel bound to the address, or if that has port 0, to a free port of {@link Settings#PORT_RANGE}. */
    public static <C extends NetworkChannel> C bind(
            InetSocketAddress wanted, Settings settings, Opener<C> opener, Binder<C> binder) throws IOException {
        PortRange range = settings.get(Settings.PORT_RANGE);
        if (wanted.getPort() != 0 || range.equals(PortRange.ANY)) {
            return bindOne(wanted, opener, binder);
        }
        int count = range.last() - range.first() + 1;
        // A random start keeps the ranks of a job from all trying the same ports in turn.
        int start = ThreadLocalRandom.current().nextInt(count);
        for (int tried = 1; ; tried++) {
            int port = range.first() + (start + tried) % count;
            try {
                return bindOne(new InetSocketAddress(wanted.getAddress(), port), opener, binder);
            } catch (BindException e) {
                if (tried == count) {
                    throw new IOException(
                            "no port of " + Settings.PORT_RANGE + "=" + range + " is to be had: " + e.getMessage(), e);
                }
            }
        }
    }

    // Each attempt has a channel of its own, since a TCP socket whose listen failed stays bound.
    private static <C extends NetworkChannel> C bindOne(InetSocketAddress address, Opener<C> opener, Binder<C> binder)
            throws IOException {
        C channel = opener.open(family(address));
        try {
            binder.bind(channel, address);
            return channel;
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    /** The address that peers dial to reach a socket. Nobody can dial a wildcard, so that goes by the device's host. */
    public static Address published(Address device, InetSocketAddress bound) {
        return bound.getAddress().isAnyLocalAddress()
                ? new Address(device.scheme(), device.host(), bound.getPort())
                : Address.of(device.scheme(), bound);
    }

    /**
     * A peer's address, with its host looked up.
     *
     * @throws IllegalArgumentException if it has no port
     */
    public static Address resolve(Address peer) {
        if (peer.port() <= 0) {
            throw new IllegalArgumentException(peer + " needs a port, where the peer listens, as in "
                    + new Address(peer.scheme(), peer.host(), 7400));
        }
        return Address.of(peer.scheme(), peer.toSocketAddress());
    }

    /** The family in which to open a channel for this address. */
    public static ProtocolFamily family(InetSocketAddress address) {
        return address.getAddress() instanceof Inet4Address
                ? StandardProtocolFamily.INET
                : StandardProtocolFamily.INET6;
    }
}
