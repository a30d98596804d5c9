package dev.weft.verbs;

import dev.weft.EndpointType;
import dev.weft.Hints;
import org.junit.jupiter.api.Nested;

/** A class for each type of endpoint, so that one JVM can run some of them beside another device's kit. */
class RxeKitIT {
    @Nested
    class Msg extends KitIT {
        Msg() {
            super(Hints.of(EndpointType.MSG), Guest.RXE);
        }
    }

    @Nested
    class Dgram extends KitIT {
        Dgram() {
            super(Hints.of(EndpointType.DGRAM), Guest.RXE);
        }
    }

    @Nested
    class Rdm extends KitIT {
        Rdm() {
            super(Hints.of(EndpointType.RDM), Guest.RXE);
        }
    }
}
