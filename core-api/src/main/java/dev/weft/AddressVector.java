package dev.weft;

import java.util.List;

/** The peers of one endpoint. It has the endpoint's threading, and closes with it. */
public interface AddressVector extends AutoCloseable {
    /**
     * The peer at this address: the same object each time, also if that peer got in touch first. The host is looked up
     * now; the connection is made on first use.
     *
     * @throws IllegalArgumentException if the address is another provider's, or incomplete
     * @throws FabricException if the host is unknown
     */
    Peer insert(Address address);

    /** Drops the peer's connection at once, and cancels the operations toward it. Using it connects anew. */
    void disconnect(Peer peer);

    /** Disconnects a peer, and forgets that it was inserted, and so the name that its certificate was held to. */
    void remove(Peer peer);

    /** The peers that were inserted and not removed, in order. */
    List<Peer> list();

    /** Closes the endpoint, which cannot work without its peers. */
    @Override
    void close();
}
