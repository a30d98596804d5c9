package dev.weft;

/** What an offer's addresses are made of. */
public enum AddressFormat {
    /** An IPv4 address and a port. */
    IPV4,
    /** An IPv6 address and a port. */
    IPV6,
    /** A name that only its provider understands. */
    NAME
}
