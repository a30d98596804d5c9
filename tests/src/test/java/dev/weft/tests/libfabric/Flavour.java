package dev.weft.tests.libfabric;

import static dev.weft.EndpointType.MSG;
import static dev.weft.EndpointType.RDM;

import dev.weft.EndpointType;
import java.util.List;
import java.util.Map;

/** A way to run libfabric. Which there are depends on the release that the C peer loads. */
record Flavour(String provider, EndpointType type, Map<String, String> environment) {
    private static final String RENDEZVOUS_LIMIT = "FI_TCP_MAX_SAVED_SIZE";

    /** Those that speak the wire of {@code tcp} with nothing on top. */
    static List<Flavour> all() {
        return CPeer.isRelease117()
                ? List.of(of("net", RDM), of("net", MSG), of("tcp", MSG))
                : List.of(of("tcp", RDM), new Flavour("tcp", RDM, Map.of(RENDEZVOUS_LIMIT, "16384")), of("tcp", MSG));
    }

    static List<Flavour> rdm() {
        return all().stream().filter(flavour -> flavour.type == RDM).toList();
    }

    static List<Flavour> msg() {
        return all().stream().filter(flavour -> flavour.type == MSG).toList();
    }

    static Flavour of(String provider, EndpointType type) {
        return new Flavour(provider, type, Map.of());
    }

    /** Whether libfabric sends large tagged messages by rendezvous. */
    boolean startsRendezvous() {
        return environment.containsKey(RENDEZVOUS_LIMIT);
    }

    @Override
    public String toString() {
        return provider + " " + type + (environment.isEmpty() ? "" : " " + environment);
    }
}
