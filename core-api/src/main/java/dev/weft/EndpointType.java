package dev.weft;

/** The kinds of endpoint. */
public enum EndpointType {
    /** Reliable and unconnected: one endpoint talks to many peers, and connects to each on first use. */
    RDM,
    /** Reliable and connected to one peer, by {@link Domain#connect} or {@link ConnectionRequest#accept}. */
    MSG,
    /** Unconnected, for small untagged messages that may be lost. */
    DGRAM
}
