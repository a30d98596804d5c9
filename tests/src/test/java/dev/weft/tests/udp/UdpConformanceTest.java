package dev.weft.tests.udp;

import dev.weft.AddressFormat;
import dev.weft.Hints;
import dev.weft.tests.ConformanceKit;
import dev.weft.tests.Effort;
import dev.weft.tests.Mode;
import java.util.Set;

/** The kit on DGRAM and RDM, as the provider comes. */
class UdpConformanceTest extends ConformanceKit {
    @Override
    protected Hints hints() {
        return Hints.any().provider("udp").domain("lo").addressFormat(AddressFormat.IPV4);
    }

    @Override
    protected Set<Mode> modes() {
        return Effort.modes(Mode.SAFE_AUTO, Mode.DOMAIN_MANUAL);
    }
}
