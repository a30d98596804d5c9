package dev.weft.examples.uds;

import dev.weft.Address;
import dev.weft.Settings;
import dev.weft.kit.link.ChannelListener;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.StreamLinks;
import dev.weft.kit.link.Transport;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Listens and dials for one domain. The kit turns each socket into a link. */
final class UdsTransport implements Transport {
    private static final int BACKLOG = 1024;

    private final Reactor reactor;
    private final StreamLinks links;

    UdsTransport(Reactor reactor) {
        this.reactor = reactor;
        links = new StreamLinks(reactor);
    }

    private static Address addressOf(Path socket) {
        return new Address(UdsProvider.NAME, socket.toAbsolutePath().normalize().toString(), Address.NO_PORT);
    }

    @Override
    public Address resolve(Address address) {
        if (address.port() != Address.NO_PORT) {
            throw new IllegalArgumentException(address + " has a port: write a path, as in uds:///run/app.sock");
        }
        return addressOf(Path.of(address.host()));
    }

    @Override
    public Listener listen(@Nullable Address wanted, Settings settings, Consumer<Link> accepted) throws IOException {
        Address address = wanted != null
                ? resolve(wanted)
                : addressOf(settings.get(UdsProvider.DIR).resolve(UUID.randomUUID() + ".sock"));
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            server.bind(UnixDomainSocketAddress.of(address.host()), BACKLOG);
            return new ChannelListener(reactor, server, address, links::adapt, accepted);
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    @Override
    public Link dial(Address remote, @Nullable Address local, Settings settings) throws IOException {
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            channel.configureBlocking(false);
            channel.connect(UnixDomainSocketAddress.of(remote.host()));
            return links.adapt(channel);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }
}
