package dev.weft.tests.udp;

import dev.weft.AddressFormat;
import dev.weft.Hints;
import dev.weft.tests.ConformanceKit;
import dev.weft.tests.Mode;
import dev.weft.udp.UdpIo;
import dev.weft.udp.UdpProvider;
import java.util.Set;

/** The kit on the portable form, over IPv6 at Ethernet's MTU. */
class UdpNioConformanceTest extends ConformanceKit {
    @Override
    protected Hints hints() {
        return Hints.any()
                .provider("udp")
                .domain("lo")
                .addressFormat(AddressFormat.IPV6)
                .set(UdpProvider.IO, UdpIo.NIO)
                .set(UdpProvider.MTU, 1500);
    }

    @Override
    protected Set<Mode> modes() {
        return Set.of(Mode.SAFE_AUTO);
    }
}
