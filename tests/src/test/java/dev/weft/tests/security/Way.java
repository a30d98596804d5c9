package dev.weft.tests.security;

import dev.weft.AddressFormat;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Settings;
import java.time.Duration;

/** The providers, within loopback or the virtual machine. Those after {@link #MIXED} are for {@link NativeFabricCases}. */
enum Way {
    SOCKETS("sockets"),
    UDP("udp"),
    SHM("shm"),
    /** A sockets endpoint that may move to shared memory. */
    MIXED("sockets,shm"),
    VERBS("verbs"),
    PSM2("psm2"),
    PSM("psm");

    private final String providers;

    Way(String providers) {
        this.providers = providers;
    }

    Hints rdm() {
        return hints(Hints.of(EndpointType.RDM));
    }

    /** A failure that waits for the peer timeout is not prompt, so that is longer than any test waits. */
    Hints hints(Hints base) {
        Hints hints = base.provider(providers).set(Settings.PEER_TIMEOUT, Duration.ofHours(1));
        return switch (this) {
            case SOCKETS, UDP, MIXED -> hints.domain("lo").addressFormat(AddressFormat.IPV4);
            case VERBS -> hints.domain(System.getProperty("weft.faults.device", "rxe0"));
            case SHM, PSM2, PSM -> hints;
        };
    }

    /** The provider that carries the traffic without TLS. */
    String route() {
        return this == MIXED ? "shm" : providers;
    }
}
