package dev.weft;

/**
 * An offer that met the hints, with its place among the others.
 *
 * @param provider whose offer it is
 * @param offer the offer
 * @param hints the hints that it met, which configure all that is opened from it
 * @param rank its place, from 1
 * @param reason why it stands there
 */
public record Info(Provider provider, Offer offer, Hints hints, int rank, String reason) {
    /**
     * Opens the fabric.
     *
     * @throws FabricException if the machine refuses, or the {@link #protection()} cannot be had
     */
    public Fabric openFabric() {
        protection(); // A provider that knows nothing of it must not get to ignore it.
        return provider.open(this);
    }

    /**
     * Opens an RDM or DGRAM endpoint, with a fabric, a domain and a {@link Endpoint#completions() completion queue} of
     * its own. Closing the endpoint closes them.
     *
     * @throws FabricException if the machine refuses, or the {@link #protection()} cannot be had
     */
    public Endpoint openEndpoint() {
        Fabric fabric = openFabric();
        try {
            Domain domain = fabric.openDomain();
            return domain.openEndpoint(
                    EndpointOptions.of(domain.openCompletionQueue()).owningFabric());
        } catch (RuntimeException e) {
            fabric.close();
            throw e;
        }
    }

    /**
     * The key and the TLS context that a provider must apply. Each call reads the key file, if one is named.
     *
     * @throws FabricException if the hints give one that the offer cannot use, or require one and do not give it
     */
    public Protection protection() {
        return Protection.of(this);
    }

    @Override
    public String toString() {
        return rank + ". " + provider.name() + " " + offer + ": " + reason;
    }
}
