package dev.weft.udp;

import dev.weft.Address;
import dev.weft.Settings;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.Reactor;
import dev.weft.udp.protocol.Connection;
import dev.weft.udp.protocol.Limits;
import dev.weft.udp.protocol.Switchboard;
import dev.weft.udp.socket.PacketSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The socket of an RDM endpoint, which all its links share. Whichever link reads it takes the others' packets too, so
 * their callbacks are queued, and run only from the reactor.
 */
final class ReliablePort implements Listener, PacketSocket.Receiver {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final long UNREAD = -1;

    final Reactor reactor;
    private final Binding binding;
    private final PacketSocket socket;
    private final Consumer<Link> accepted;
    private final Consumer<Address> onClose;
    private final boolean neverFragments;
    private final Switchboard board;
    private final Reactor.Watch watch;
    private final long originNs = System.nanoTime();
    private final Set<UdpLink> links = new HashSet<>();
    private final ArrayDeque<UdpLink> touched = new ArrayDeque<>();
    private final ArrayDeque<UdpLink> ready = new ArrayDeque<>();
    private final Runnable deferredAnnouncement = this::announceDeferred;
    private boolean announcementDeferred;
    private long batchNs;
    private boolean closed;

    ReliablePort(Binding binding, Reactor reactor, Consumer<Link> accepted, Consumer<Address> onClose)
            throws IOException {
        this.binding = binding;
        this.reactor = reactor;
        this.accepted = accepted;
        this.onClose = onClose;
        socket = binding.socket();
        neverFragments = socket.forbidFragments();
        Settings settings = binding.settings();
        Limits limits = new Limits(
                settings.get(UdpProvider.WINDOW),
                settings.get(Settings.PEER_TIMEOUT).toNanos());
        board = new Switchboard(socket, limits, RANDOM, this::maxDatagramBytes, this::accept);
        watch = reactor.watch(binding.channel(), SelectionKey.OP_READ, this::serve);
    }

    /** A probe that may be fragmented proves nothing, so then only loopback, whose path is known, goes beyond the base. */
    private int maxDatagramBytes(InetSocketAddress peer) {
        int bytes = binding.nic().maxDatagramBytes(peer.getAddress());
        return neverFragments || peer.getAddress().isLoopbackAddress()
                ? bytes
                : Math.min(bytes, Limits.BASE_DATAGRAM_BYTES);
    }

    long nowNs() {
        return System.nanoTime() - originNs;
    }

    @Override
    public Address address() {
        return binding.address();
    }

    @Override
    public Address boundAddress() {
        return Address.of(address().scheme(), binding.bound());
    }

    Link dial(InetSocketAddress peer) {
        UdpLink link = adopt(board.dial(peer, nowNs()));
        link.transmit(nowNs());
        return link;
    }

    private void accept(Connection connection) {
        connection.setStranger(true);
        UdpLink link = adopt(connection);
        link.onReady(() -> accepted.accept(link));
    }

    private UdpLink adopt(Connection connection) {
        UdpLink link = new UdpLink(this, connection);
        links.add(link);
        return link;
    }

    void forget(UdpLink link) {
        links.remove(link);
    }

    /** A link that is polled on every pass reads the socket for all. */
    void watchInput(boolean wanted) {
        watch.interest(wanted ? SelectionKey.OP_READ : 0);
    }

    private void serve() {
        read();
        announce();
    }

    /** Reads one batch, and lets each connection that it touched answer once. Returns whether there was any. */
    boolean read() {
        batchNs = UNREAD;
        if (closed || socket.receive(this) == 0) {
            return false;
        }
        for (UdpLink link; (link = touched.poll()) != null; ) {
            link.afterPackets(batchNs);
        }
        return true;
    }

    @Override
    public void receive(ByteBuffer buffer, int offset, int length) {
        if (batchNs == UNREAD) {
            batchNs = nowNs();
        }
        board.receive(buffer, offset, length, batchNs);
    }

    void touched(UdpLink link) {
        touched.add(link);
    }

    void ready(UdpLink link) {
        ready.add(link);
    }

    /** Runs the callbacks that are due. Only for callers that the reactor called. */
    void announce() {
        for (UdpLink link; (link = ready.poll()) != null; ) {
            link.announce();
        }
    }

    /** Has the reactor run the callbacks that are due. */
    void announceLater() {
        if (!ready.isEmpty() && !announcementDeferred) {
            announcementDeferred = true;
            reactor.defer(deferredAnnouncement);
        }
    }

    private void announceDeferred() {
        announce();
        announcementDeferred = false;
    }

    /** The links cannot outlive their socket. Those that are left are still in set-up, and their diallers try again. */
    @Override
    public void close() {
        if (!closed) {
            List.copyOf(links).forEach(UdpLink::close);
            closed = true;
            watch.close();
            onClose.accept(boundAddress());
        }
    }
}
