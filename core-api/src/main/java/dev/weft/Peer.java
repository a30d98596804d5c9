package dev.weft;

import java.util.Optional;

/**
 * A remote endpoint, as one local endpoint knows it. It stays valid when the other side fails and returns. Peers compare
 * by identity. Always thread-safe.
 */
public interface Peer {
    /** Its address, with the host resolved. */
    Address address();

    /** The local endpoint that it belongs to. */
    Endpoint endpoint();

    /** The provider that carries its traffic now, such as {@code shm} for a peer on this host; empty if not connected. */
    Optional<String> route();
}
