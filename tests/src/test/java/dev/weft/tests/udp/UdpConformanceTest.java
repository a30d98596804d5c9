package dev.weft.tests.udp;

import dev.weft.AddressFormat;
import dev.weft.Hints;
import dev.weft.tests.ConformanceKit;

/** The kit on DGRAM and RDM, as the provider comes. */
class UdpConformanceTest extends ConformanceKit {
    @Override
    protected Hints hints() {
        return Hints.any().provider("udp").domain("lo").addressFormat(AddressFormat.IPV4);
    }
}
