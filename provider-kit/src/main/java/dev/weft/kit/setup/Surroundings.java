package dev.weft.kit.setup;

import dev.weft.EndpointType;
import dev.weft.Protection;
import dev.weft.Settings;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import org.jspecify.annotations.Nullable;

/**
 * What set-up needs of the endpoint that it works for.
 *
 * @param reactor the domain's reactor
 * @param scheme the provider's name
 * @param type the endpoint's type
 * @param settings the endpoint's settings
 * @param localRoute the way to peers on this host, or null if there is none or the endpoint may not use it
 * @param protection the domain's key and TLS context
 */
public record Surroundings(
        Reactor reactor,
        String scheme,
        EndpointType type,
        Settings settings,
        @Nullable NamedTransport localRoute,
        Protection protection) {
    /**
     * A transport and its provider's name.
     *
     * @param name the provider's name
     * @param transport the transport
     */
    public record NamedTransport(String name, Transport transport) {}
}
