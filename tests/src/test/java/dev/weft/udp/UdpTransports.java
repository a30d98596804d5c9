package dev.weft.udp;

import dev.weft.Info;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import dev.weft.udp.socket.PacketSocket;
import java.util.function.UnaryOperator;

/** Lets the tests of other packages put a network of their own under the provider's transport. */
public final class UdpTransports {
    private UdpTransports() {}

    public static Transport open(Info info, Reactor reactor, UnaryOperator<PacketSocket> network) {
        return new UdpTransport(info, reactor, network);
    }
}
