package dev.weft.udp.protocol;

import dev.weft.udp.socket.PacketSocket;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import org.agrona.collections.Long2ObjectHashMap;

/**
 * The connections of one socket. A packet finds its connection by a random id, which is even at the dialler and odd at
 * the listener. A sender without one gets no state, and at most one reply of the smallest size that a packet can have.
 */
public final class Switchboard {
    final Limits limits;
    private final PacketSocket socket;
    private final RandomGenerator random;
    private final ToIntFunction<InetSocketAddress> maxDatagramBytes;
    private final Consumer<Connection> accepted;
    private final Cookies cookies;
    private final Long2ObjectHashMap<Connection> connections = new Long2ObjectHashMap<>();
    private final Packet packet = new Packet();

    /**
     * Starts with no connection.
     *
     * @param random the source of nonces and of the secret behind cookies
     * @param maxDatagramBytes the largest datagram worth trying toward a peer
     * @param accepted takes note of each connection that a peer opens
     */
    public Switchboard(
            PacketSocket socket,
            Limits limits,
            RandomGenerator random,
            ToIntFunction<InetSocketAddress> maxDatagramBytes,
            Consumer<Connection> accepted) {
        this.socket = socket;
        this.limits = limits;
        this.random = random;
        this.maxDatagramBytes = maxDatagramBytes;
        this.accepted = accepted;
        cookies = new Cookies(random);
    }

    /** A new connection, whose set-up starts when it first transmits. */
    public Connection dial(InetSocketAddress peer, long nowNs) {
        Connection connection = create(peer, random.nextLong() & ~1, nowNs);
        connections.put(connection.id(), connection);
        return connection;
    }

    private Connection create(InetSocketAddress peer, long nonce, long nowNs) {
        return new Connection(this, new Wire(socket, peer), nonce, maxDatagramBytes.applyAsInt(peer), nowNs);
    }

    /** Takes the datagram that the socket is handing over, whatever it holds. */
    public void receive(ByteBuffer buffer, int offset, int length, long nowNs) {
        if (!packet.wrap(buffer, offset, length)) {
            return;
        }
        byte type = packet.type();
        long id = packet.id();
        Connection connection = connections.get(id);
        if (type == Packet.HELLO) {
            reply(Packet.COOKIE, id, cookies.issue(socket.source(), id, nowNs));
        } else if (connection != null) {
            if (connection.awaitsCookie() == (type == Packet.COOKIE)) {
                connection.receive(packet, nowNs);
            }
        } else if (type == Packet.CONNECT && cookies.redeem(id, socket.source(), packet.token(), nowNs)) {
            connection = create(socket.source(), id, nowNs);
            rename(connection, id);
            accepted.accept(connection);
            connection.receive(packet, nowNs);
        } else if (type != Packet.COOKIE && type != Packet.RESET && type != Packet.CLOSE) {
            reply(Packet.RESET, id ^ 1, 0);
        }
    }

    private void reply(byte type, long id, long token) {
        new Wire(socket, socket.source()).sendSetup(type, id, token);
    }

    /** Gives a connection its lasting id, unless another has it: a listener must not be able to take that one over. */
    void rename(Connection connection, long id) {
        if (!connections.containsKey(id)) {
            forget(connection);
            connection.identify(id);
            connections.put(id, connection);
        }
    }

    void forget(Connection connection) {
        connections.remove(connection.id());
    }

    int connectionCount() {
        return connections.size();
    }
}
