package dev.weft.tests.udp;

import dev.weft.AddressFormat;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.tests.ConformanceKit;
import dev.weft.tests.Mode;
import java.util.Set;

/** The kit on udp endpoints that meet over udp and then move to shared memory. */
class UdpSameHostConformanceTest extends ConformanceKit {
    @Override
    protected Hints hints() {
        return Hints.of(EndpointType.RDM).provider("udp,shm").domain("lo").addressFormat(AddressFormat.IPV4);
    }

    @Override
    protected String route(Info info) {
        return "shm";
    }

    @Override
    protected Set<Mode> modes() {
        return Set.of(Mode.SAFE_AUTO);
    }
}
