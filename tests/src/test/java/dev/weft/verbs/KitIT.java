package dev.weft.verbs;

import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Offer;
import dev.weft.tests.ConformanceKit;
import java.time.Duration;

/** The conformance kit on a device of the virtual machine. */
abstract class KitIT extends ConformanceKit {
    private final Hints types;
    private final String device;

    KitIT(Hints types, String device) {
        this.types = types;
        this.device = device;
    }

    @Override
    protected Hints hints() {
        return Guest.hints(types, device);
    }

    @Override
    protected boolean isRaw(Offer offer) {
        return offer.type() == EndpointType.MSG;
    }

    @Override
    protected Duration patience() {
        return Guest.PATIENCE;
    }
}
