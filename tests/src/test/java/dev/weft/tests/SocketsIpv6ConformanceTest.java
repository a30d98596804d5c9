package dev.weft.tests;

import dev.weft.AddressFormat;
import dev.weft.Hints;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;

class SocketsIpv6ConformanceTest extends ConformanceKit {
    @BeforeAll
    static void needsIpv6() throws IOException {
        Prerequisites.require(
                NetworkInterface.getByInetAddress(InetAddress.getAllByName("::1")[0]) != null,
                "loopback has no IPv6 address");
    }

    @Override
    protected Hints hints() {
        return Subject.SOCKETS.hints().addressFormat(AddressFormat.IPV6);
    }

    /** The address family meets no lock, thread or limit, and IPv4 has every mode. */
    @Override
    protected Set<Mode> modes() {
        return Set.of(Mode.SAFE_AUTO);
    }
}
