package dev.weft.tests;

import dev.weft.AddressFormat;
import dev.weft.Discovery;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import java.time.Duration;

/** The ways in which two of Weft's own endpoints on this host reach each other, all within loopback. */
enum Route {
    SOCKETS("sockets", Hints.any().provider("sockets").domain("lo").addressFormat(AddressFormat.IPV4)),
    SHM("shm", Hints.any().provider("shm")),
    /** A sockets endpoint that may use shared memory. */
    MIXED("shm", Hints.of(EndpointType.RDM).provider("sockets,shm").domain("lo").addressFormat(AddressFormat.IPV4));

    static final Duration PATIENCE = Duration.ofSeconds(90);

    final String carrier;

    @SuppressWarnings("ImmutableEnumChecker") // Hints is a deeply immutable record
    final Hints hints;

    Route(String carrier, Hints hints) {
        this.carrier = carrier;
        this.hints = hints;
    }

    Rig rig() {
        return rig(EndpointType.RDM, hints);
    }

    Rig rig(EndpointType type, Hints changed) {
        Discovery discovery = Fabrics.discover(changed);
        Info info = discovery.infos().stream()
                .filter(each -> each.offer().type() == type)
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + type + " offer:\n" + discovery));
        return new Rig(info, carrier, PATIENCE);
    }
}
