package dev.weft.udp.protocol;

import dev.weft.udp.socket.PacketSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Sends packets to one peer. What the socket refuses is as good as lost, and is recovered in the same way. */
final class Wire {
    final InetSocketAddress peer;
    final ByteBuffer out;
    private final PacketSocket.Route route;
    private @Nullable IOException refusal;

    Wire(PacketSocket socket, InetSocketAddress peer) {
        this.peer = peer;
        out = socket.sendBuffer();
        route = socket.routeTo(peer);
    }

    void send(int length) {
        send(length, length);
    }

    void send(int length, int segmentBytes) {
        try {
            route.send(length, segmentBytes);
            refusal = null;
        } catch (IOException e) {
            refusal = e;
        }
    }

    void sendSetup(byte type, long id, long token) {
        Packet.begin(out, 0, type, 0, 0, id);
        out.putLong(Packet.TOKEN, token);
        send(Packet.SETUP_BYTES);
    }

    /** Why the latest send failed, or null if it did not. */
    @Nullable
    IOException refusal() {
        return refusal;
    }
}
