package dev.weft.tests.security;

import dev.weft.AddressFormat;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Settings;
import java.time.Duration;

/** The providers, within loopback. */
enum Way {
    SOCKETS("sockets"),
    UDP("udp"),
    SHM("shm"),
    /** A sockets endpoint that may move to shared memory. */
    MIXED("sockets,shm");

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
        return this == SHM ? hints : hints.domain("lo").addressFormat(AddressFormat.IPV4);
    }
}
