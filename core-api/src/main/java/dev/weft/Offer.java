package dev.weft;

import static java.util.Objects.requireNonNull;

import java.util.Set;

/**
 * One way to communicate that a provider has on this machine: an endpoint type on a device.
 *
 * @param device where it runs
 * @param type the endpoint type
 * @param protocol the name of the wire protocol, such as {@code FI_PROTO_SOCK_TCP}
 * @param capabilities all that its endpoints can do
 * @param nativeCapabilities those of them that the fabric does itself, rather than software
 * @param maxMessageBytes the size of the largest message
 * @param maxInjectBytes the size of the largest inject
 */
public record Offer(
        Device device,
        EndpointType type,
        String protocol,
        Set<Capability> capabilities,
        Set<Capability> nativeCapabilities,
        int maxMessageBytes,
        int maxInjectBytes) {

    /** Copies the sets. */
    public Offer {
        requireNonNull(type, "type");
        requireNonNull(protocol, "protocol");
        capabilities = EnumSets.copyOf(capabilities);
        nativeCapabilities = EnumSets.copyOf(nativeCapabilities);
    }

    @Override
    public String toString() {
        return type + " on " + device.domain() + " (" + device.fabric() + ")";
    }
}
