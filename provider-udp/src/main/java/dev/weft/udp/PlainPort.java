package dev.weft.udp;

import dev.weft.Address;
import dev.weft.kit.link.DatagramPort;
import dev.weft.kit.link.Reactor;
import dev.weft.udp.socket.PacketSocket;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.MembershipKey;
import java.nio.channels.SelectionKey;
import java.util.HashMap;
import java.util.Map;

/** The socket of a DGRAM endpoint: one message is one datagram, with nothing added. */
final class PlainPort implements DatagramPort, DatagramPort.Burst, PacketSocket.Receiver {
    /** Anyone can send from ever new addresses, so what is remembered about them is bounded. */
    private static final int MAX_REMEMBERED = 16_384;

    private final Binding binding;
    private final PacketSocket socket;
    private final Reactor.Watch watch;
    private final Map<Address, PacketSocket.Route> routes = new HashMap<>();
    private final Map<InetSocketAddress, Address> sources = new HashMap<>();
    private final Map<Address, MembershipKey> groups = new HashMap<>();
    private Runnable onReady = () -> {};
    private Reader reader = (source, buffer, offset, length) -> {};
    private boolean armed = true;
    private boolean full;
    private int burstCount;
    private int burstBytes;
    private int segmentBytes;

    PlainPort(Binding binding, Reactor reactor) throws IOException {
        this.binding = binding;
        socket = binding.socket();
        binding.channel()
                .setOption(StandardSocketOptions.IP_MULTICAST_IF, binding.nic().networkInterface())
                .setOption(
                        StandardSocketOptions.IP_MULTICAST_TTL,
                        binding.settings().get(UdpProvider.MULTICAST_TTL));
        watch = reactor.watch(binding.channel(), SelectionKey.OP_READ, this::ready);
    }

    private void ready() {
        full = false;
        updateInterest();
        onReady.run();
    }

    private void updateInterest() {
        watch.interest((armed ? SelectionKey.OP_READ : 0) | (full ? SelectionKey.OP_WRITE : 0));
    }

    @Override
    public boolean arm() {
        armed = true;
        updateInterest();
        return true;
    }

    @Override
    public void disarm() {
        armed = false;
        updateInterest();
    }

    @Override
    public Address address() {
        return binding.address();
    }

    @Override
    public void onReady(Runnable callback) {
        onReady = callback;
    }

    @Override
    public boolean send(Address destination, ByteBuffer buffer, int offset, int length) throws IOException {
        add(buffer, offset, length);
        return send(destination) == 1;
    }

    @Override
    public Burst burst() {
        return this;
    }

    // A socket cuts a send into datagrams of one size, of which only the last may be shorter.
    @Override
    public boolean add(ByteBuffer buffer, int offset, int length) {
        if (burstCount == 0) {
            segmentBytes = length;
        } else if (length == 0
                || length > segmentBytes
                || burstBytes < burstCount * segmentBytes
                || burstCount == PacketSocket.MAX_SEGMENTS
                || burstBytes + length > PacketSocket.MAX_SEND_BYTES) {
            return false;
        }
        socket.sendBuffer().put(burstBytes, buffer, offset, length);
        burstBytes += length;
        burstCount++;
        return true;
    }

    @Override
    public int send(Address destination) throws IOException {
        try {
            int sent = routeTo(destination).send(burstBytes, segmentBytes);
            if (sent < burstCount) {
                full = true;
                updateInterest();
            }
            return sent;
        } finally {
            burstCount = 0;
            burstBytes = 0;
        }
    }

    private PacketSocket.Route routeTo(Address destination) {
        PacketSocket.Route route = routes.get(destination);
        return route != null ? route : remember(routes, destination, socket.routeTo(destination.toSocketAddress()));
    }

    @Override
    public int poll(Reader newReader) {
        reader = newReader;
        return socket.receive(this);
    }

    @Override
    public void receive(ByteBuffer buffer, int offset, int length) {
        InetSocketAddress sender = socket.source();
        Address source = sources.get(sender);
        if (source == null) {
            source = remember(sources, sender, Address.of(address().scheme(), sender));
        }
        reader.read(source, buffer, offset, length);
    }

    private static <K, V> V remember(Map<K, V> cache, K key, V value) {
        if (cache.size() == MAX_REMEMBERED) {
            cache.clear();
        }
        cache.put(key, value);
        return value;
    }

    @Override
    public void join(Address group) throws IOException {
        InetSocketAddress wanted = group.toSocketAddress();
        if (!wanted.getAddress().isMulticastAddress()) {
            throw new IllegalArgumentException(
                    group + " is not a multicast group: those are in 224.0.0.0/4 and ff00::/8");
        }
        Address needed = new Address(
                group.scheme(), wanted.getAddress() instanceof Inet6Address ? "::" : "0.0.0.0", group.port());
        if (!binding.bound().equals(needed.toSocketAddress())) {
            throw new IllegalArgumentException(
                    "an endpoint that is bound to " + Address.of(group.scheme(), binding.bound()) + " cannot receive "
                            + group + ": bind it to " + needed);
        }
        groups.put(
                group, binding.channel().join(wanted.getAddress(), binding.nic().networkInterface()));
    }

    @Override
    public void leave(Address group) {
        MembershipKey membership = groups.remove(group);
        if (membership == null) {
            throw new IllegalArgumentException(group + " is not a group that this endpoint has joined");
        }
        membership.drop();
    }

    @Override
    public long drops() {
        return socket.drops();
    }

    @Override
    public void close() {
        watch.close();
    }
}
