package dev.weft.shm;

import dev.weft.Address;
import dev.weft.Settings;
import dev.weft.kit.link.ChannelListener;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.SharedFiles;
import dev.weft.kit.link.Transport;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Endpoints meet at Unix sockets in the user's private directory. The dialler makes the rings. */
final class ShmTransport implements Transport {
    private static final int BACKLOG = 4096;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}");

    private final String scheme;
    private final ShmDirectory directory;
    private final Reactor reactor;

    ShmTransport(String scheme, ShmDirectory directory, Reactor reactor) {
        this.scheme = scheme;
        this.directory = directory;
        this.reactor = reactor;
    }

    @Override
    public Address resolve(Address address) {
        if (!NAME.matcher(address.host()).matches() || address.port() != Address.NO_PORT) {
            throw new IllegalArgumentException(address + " is not a shared-memory address: write shm://name, "
                    + "with up to 64 letters, digits, dots, dashes and underscores, and no port");
        }
        return address;
    }

    @Override
    public Listener listen(@Nullable Address requested, Settings settings, Consumer<Link> accepted) throws IOException {
        Address address =
                requested == null ? new Address(scheme, ShmDirectory.freshName(), Address.NO_PORT) : resolve(requested);
        Path path = directory.vacateSocket(address.host());
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            server.bind(UnixDomainSocketAddress.of(path), BACKLOG);
            return new ChannelListener(
                    reactor, server, address, channel -> new ShmLink(channel, false, directory, reactor), accepted);
        } catch (IOException e) {
            server.close();
            throw new IOException(path + ": " + e.getMessage(), e);
        }
    }

    @Override
    public Link dial(Address remote, @Nullable Address local, Settings settings) throws IOException {
        Path path = directory.socket(remote.host());
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            channel.configureBlocking(false);
            channel.connect(UnixDomainSocketAddress.of(path));
            return new ShmLink(channel, true, directory, reactor);
        } catch (IOException e) {
            channel.close();
            throw new IOException("nothing listens at " + path + " (" + e.getMessage() + ")", e);
        }
    }

    @Override
    public SharedFiles sharedFiles() {
        return directory;
    }
}
