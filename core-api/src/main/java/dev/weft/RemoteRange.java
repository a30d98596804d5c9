package dev.weft;

import static java.util.Objects.requireNonNull;

/**
 * One piece of a read or write that is spread over a peer's memory.
 *
 * @param region the region
 * @param offset where the piece starts in it
 * @param length its length in bytes
 */
public record RemoteRange(RemoteRegion region, long offset, int length) {
    /** Checks that neither number is negative. */
    public RemoteRange {
        requireNonNull(region, "region");
        if (offset < 0 || length < 0) {
            throw new IllegalArgumentException("a range cannot have offset " + offset + " and length " + length);
        }
    }
}
