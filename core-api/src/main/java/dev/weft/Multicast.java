package dev.weft;

/** A DGRAM endpoint's multicast groups. It has the endpoint's threading. */
public interface Multicast {
    /**
     * Starts to receive what is sent to the group, and returns the peer to send to it by. The endpoint must be bound to
     * the group's port. Sending needs no join: {@link AddressVector#insert} takes a group's address too.
     *
     * @throws IllegalArgumentException if the address is not a group that this endpoint can receive
     * @throws FabricException if the machine refuses
     */
    Peer join(Address group);

    /** Stops receiving what is sent to a group that was joined. */
    void leave(Peer group);
}
