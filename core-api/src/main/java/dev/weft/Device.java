package dev.weft;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A port or network interface as one provider sees it, with the facts that ranking uses.
 *
 * @param fabric the network's name, such as {@code 10.0.0.0/24}
 * @param domain the device's name, such as {@code eth0}
 * @param addressFormat what its addresses are made of
 * @param source the local address that endpoints get, or null if each gets a fresh name
 * @param kind the class that the provider declares for it
 * @param role its place in the host's network
 * @param speedMbps its link speed, or 0 if that is unknown
 */
public record Device(
        String fabric,
        String domain,
        AddressFormat addressFormat,
        @Nullable Address source,
        Kind kind,
        Role role,
        long speedMbps) {

    /** Refuses a missing part here, in its provider's thread, rather than in the ranking of all. */
    public Device {
        requireNonNull(fabric, "fabric");
        requireNonNull(domain, "domain");
        requireNonNull(addressFormat, "addressFormat");
        requireNonNull(kind, "kind");
        requireNonNull(role, "role");
    }

    /** The classes of fabric, from the best. */
    public enum Kind {
        /** Memory shared within a host. */
        SHARED_MEMORY,
        /** The interface that a fabric was built for. */
        NATIVE_FABRIC,
        /** A second interface to such a fabric. */
        SECOND_INTERFACE,
        /** A stream through the kernel, such as TCP. */
        KERNEL_STREAM,
        /** Datagrams through the kernel. */
        KERNEL_DATAGRAM,
        /** RDMA emulated in software. */
        EMULATED_RDMA
    }

    /** The roles of an interface, from the best. */
    public enum Role {
        /** The route to the destination of the hints leaves by it. */
        ROUTED_TO_DESTINATION,
        /** The default route leaves by it. */
        DEFAULT_ROUTE,
        /** Any other. */
        ORDINARY,
        /** A container bridge or a link-local address. */
        BRIDGE_OR_LINK_LOCAL,
        /** Loopback. */
        LOOPBACK
    }
}
