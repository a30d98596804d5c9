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
     * @throws FabricException if the machine refuses
     */
    public Fabric openFabric() {
        return provider.open(this);
    }

    @Override
    public String toString() {
        return rank + ". " + provider.name() + " " + offer + ": " + reason;
    }
}
