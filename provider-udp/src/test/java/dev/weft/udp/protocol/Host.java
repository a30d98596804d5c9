package dev.weft.udp.protocol;

import dev.weft.udp.protocol.Network.Datagram;
import dev.weft.udp.socket.PacketSocket;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** A socket on the simulated network, with its switchboard. */
final class Host implements PacketSocket {
    final InetSocketAddress address;
    final Switchboard board;
    final List<Connection> connections = new ArrayList<>();
    final ArrayDeque<Datagram> inbox = new ArrayDeque<>();
    boolean paused;

    private final Network network;
    private final int interfaceBytes;
    private final ByteBuffer output = ByteBuffer.allocate(MAX_SEND_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private InetSocketAddress source;

    record Pair(Connection dialler, Connection listener) {}

    Host(Network network, InetSocketAddress address, int interfaceBytes) {
        this.network = network;
        this.address = address;
        this.interfaceBytes = interfaceBytes;
        board = new Switchboard(this, Network.LIMITS, network.random, peer -> interfaceBytes, connections::add);
    }

    Connection dial(Host other) {
        Connection connection = board.dial(other.address, network.nowNs);
        connections.add(connection);
        return connection;
    }

    Pair connect(Host other) {
        Connection dialler = dial(other);
        network.runUntil(dialler::isOpen);
        return new Pair(dialler, other.connections.get(other.connections.size() - 1));
    }

    /** Skips the cookie, which would choose the id, so that numbers and offsets start where the test wants them. */
    Pair connectCountingFrom(long first, Host other) {
        Pair pair = new Pair(dial(other), other.dial(this));
        board.rename(pair.dialler(), first << 32);
        other.board.rename(pair.listener(), first << 32 | 1);
        network.runUntil(() -> pair.dialler().isOpen() && pair.listener().isOpen());
        return pair;
    }

    long deadlineNs() {
        long deadlineNs = Long.MAX_VALUE;
        for (Connection connection : connections) {
            deadlineNs = Math.min(deadlineNs, connection.deadlineNs());
        }
        return paused ? Long.MAX_VALUE : deadlineNs;
    }

    void step() {
        if (!paused) {
            receive((buffer, offset, length) -> board.receive(buffer, offset, length, network.nowNs));
            for (Connection connection : connections) {
                connection.runTimers(network.nowNs);
                connection.transmit(network.nowNs);
            }
        }
    }

    /** Takes a datagram at once, without the network. */
    void inject(InetSocketAddress from, byte[] bytes) {
        inbox.add(new Datagram(from, address, bytes));
        step();
    }

    @Override
    public ByteBuffer sendBuffer() {
        return output;
    }

    @Override
    public Route routeTo(InetSocketAddress destination) {
        return (length, segmentBytes) -> {
            if (segmentBytes > interfaceBytes || length > MAX_SEGMENTS * segmentBytes) {
                throw new AssertionError("no socket takes " + length + " bytes in segments of " + segmentBytes);
            }
            for (int at = 0; at < length; at += segmentBytes) {
                byte[] bytes = new byte[Math.min(segmentBytes, length - at)];
                output.get(at, bytes);
                network.carry(new Datagram(address, destination, bytes));
            }
            return Math.ceilDiv(length, segmentBytes);
        };
    }

    @Override
    public int receive(Receiver receiver) {
        int count = inbox.size();
        for (Datagram datagram; (datagram = inbox.poll()) != null; ) {
            source = datagram.from();
            receiver.receive(
                    ByteBuffer.wrap(datagram.bytes()).order(ByteOrder.LITTLE_ENDIAN), 0, datagram.bytes().length);
        }
        return count;
    }

    @Override
    public InetSocketAddress source() {
        return source;
    }

    @Override
    public boolean forbidFragments() {
        return true;
    }

    @Override
    public long drops() {
        return 0;
    }
}
