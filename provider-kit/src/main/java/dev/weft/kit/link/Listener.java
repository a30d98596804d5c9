package dev.weft.kit.link;

import dev.weft.Address;

/** An address at which a transport accepts links. */
public interface Listener extends AutoCloseable {
    /** The address to give to peers. */
    Address address();

    /** The address as it was bound, which may be a wildcard. */
    default Address boundAddress() {
        return address();
    }

    /** Stops listening. Accepted links live on. */
    @Override
    void close();
}
