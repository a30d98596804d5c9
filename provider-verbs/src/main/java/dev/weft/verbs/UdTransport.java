package dev.weft.verbs;

import dev.weft.Address;
import dev.weft.Info;
import dev.weft.Settings;
import dev.weft.kit.link.DatagramPort;
import dev.weft.kit.link.Reactor;
import java.io.IOException;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** The transport of a DGRAM domain: each endpoint is one UD queue pair. */
final class UdTransport extends VerbsTransport {
    UdTransport(Info info, Reactor reactor, Context context) {
        super(info, reactor, context);
    }

    @Override
    public Address resolve(Address address) {
        UdAddress parsed = UdAddress.parse(address);
        if ((parsed.gid() == null) != (context.port.layer() == Port.Layer.INFINIBAND)) {
            throw new IllegalArgumentException(address + " cannot be reached from " + context.port.name()
                    + ", which is " + context.port.layer().label);
        }
        return parsed.toAddress(address.scheme());
    }

    @Override
    public DatagramPort openDatagramPort(@Nullable Address address, Settings settings) throws IOException {
        if (address != null && (UdAddress.isOne(address) || address.port() > 0)) {
            throw new IOException("the device numbers its queue pairs itself: bind only an IP address, or nothing");
        }
        Port.Gid gid = null;
        if (context.port.layer() == Port.Layer.ROCE) {
            InetAddress ip = address == null ? null : address.toSocketAddress().getAddress();
            gid = context.port.gidFor(ip == null || ip.isAnyLocalAddress() ? null : ip);
            if (gid == null) {
                throw new IOException(context.port.name() + " has no such address");
            }
        }
        return new UdPort(this, gid, settings);
    }
}
