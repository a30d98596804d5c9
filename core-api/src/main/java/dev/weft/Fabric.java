package dev.weft;

/** A network, opened from an {@link Info}. Always thread-safe. */
public interface Fabric extends AutoCloseable {
    /** What it was opened from. */
    Info info();

    /** Opens a domain. Domains share no lock, so a domain for each thread scales best. */
    Domain openDomain();

    /** Closes its domains. */
    @Override
    void close();
}
