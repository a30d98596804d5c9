package dev.weft.kit.link;

import dev.weft.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.agrona.CloseHelper;

/** A {@link Listener} on a server socket channel, TCP or Unix. */
public final class ChannelListener implements Listener {
    private static final int ACCEPTS_PER_TURN = 64;
    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(50);

    /** Makes a link from an accepted channel. */
    @FunctionalInterface
    public interface Adapter {
        /** If it throws, the channel is closed. */
        Link adapt(SocketChannel channel) throws IOException;
    }

    private final ServerSocketChannel server;
    private final SocketAddress socket;
    private final Address address;
    private final Adapter adapter;
    private final Consumer<Link> accepted;
    private final Reactor.Watch watch;
    private final Reactor.Timer pause;

    /** Takes over a bound channel. Closing the listener closes it, and deletes the file of a Unix socket. */
    public ChannelListener(
            Reactor reactor, ServerSocketChannel server, Address address, Adapter adapter, Consumer<Link> accepted)
            throws IOException {
        this.server = server;
        this.address = address;
        this.adapter = adapter;
        this.accepted = accepted;
        socket = server.getLocalAddress();
        watch = reactor.watch(server, SelectionKey.OP_ACCEPT, this::accept);
        pause = reactor.timer(() -> watch.interest(SelectionKey.OP_ACCEPT));
    }

    private void accept() {
        for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
            SocketChannel channel = null;
            try {
                channel = server.accept();
                if (channel == null) {
                    return;
                }
                accepted.accept(adapter.adapt(channel));
            } catch (IOException e) {
                // Out of descriptors, most likely. The socket stays ready, so watching it now would spin.
                CloseHelper.quietClose(channel);
                watch.interest(0);
                pause.start(PAUSE_NS);
                return;
            }
        }
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public Address boundAddress() {
        return socket instanceof InetSocketAddress inet ? Address.of(address.scheme(), inet) : address;
    }

    @Override
    public void close() {
        if (server.isOpen() && socket instanceof UnixDomainSocketAddress unix) {
            CloseHelper.quietClose(() -> Files.deleteIfExists(unix.getPath()));
        }
        pause.cancel();
        watch.close();
    }
}
