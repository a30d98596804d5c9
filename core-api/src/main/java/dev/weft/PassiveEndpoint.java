package dev.weft;

/** Listens for MSG connections. It has its domain's threading. */
public interface PassiveEndpoint extends AutoCloseable {
    /** The address to connect to. */
    Address address();

    /** Stops listening, and rejects the requests that have no answer yet. Accepted endpoints live on. */
    @Override
    void close();
}
