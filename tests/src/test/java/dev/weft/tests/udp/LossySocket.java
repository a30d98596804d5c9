package dev.weft.tests.udp;

import dev.weft.Receiver;
import dev.weft.udp.socket.PacketSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.SplittableRandom;

/** Loses 10% of the datagrams that it is given to send, doubles 2%, and lets 2% be overtaken. */
final class LossySocket implements PacketSocket {
    private final PacketSocket real;
    private final SplittableRandom random;
    private final ByteBuffer output = ByteBuffer.allocate(MAX_SEND_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private Datagram held;

    private record Datagram(Route route, ByteBuffer bytes) {}

    LossySocket(PacketSocket real, long seed) {
        this.real = real;
        random = new SplittableRandom(seed);
    }

    @Override
    public Route routeTo(InetSocketAddress destination) {
        Route route = real.routeTo(destination);
        return (length, segmentBytes) -> {
            for (int at = 0; at < length; at += segmentBytes) {
                int bytes = Math.min(segmentBytes, length - at);
                mistreat(new Datagram(route, ByteBuffer.allocate(bytes).put(0, output, at, bytes)));
            }
            return Math.ceilDiv(length, segmentBytes);
        };
    }

    private void mistreat(Datagram datagram) throws IOException {
        int percent = random.nextInt(100);
        if (percent < 10) {
            return;
        }
        if (percent < 12 && held == null) {
            held = datagram;
            return;
        }
        send(datagram);
        if (percent >= 98) {
            send(datagram);
        }
        if (held != null) {
            send(held);
            held = null;
        }
    }

    private void send(Datagram datagram) throws IOException {
        int length = datagram.bytes().limit();
        real.sendBuffer().put(0, datagram.bytes(), 0, length);
        datagram.route().send(length, length);
    }

    @Override
    public ByteBuffer sendBuffer() {
        return output;
    }

    @Override
    public int receive(Receiver receiver) {
        return real.receive(receiver);
    }

    @Override
    public InetSocketAddress source() {
        return real.source();
    }

    @Override
    public boolean forbidFragments() throws IOException {
        return real.forbidFragments();
    }

    @Override
    public long drops() {
        return real.drops();
    }
}
