package dev.weft;

import java.util.Arrays;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How to open a region. Start with {@link #of}; each other method returns a changed copy.
 *
 * @param access what peers may do
 * @param key the key, or empty for 64 random bits
 * @param writeCounter counts peers' writes and changing atomics, or null
 */
public record RegionOptions(
        Set<Access> access, OptionalLong key, @Nullable Counter writeCounter) {
    /** Copies the set. */
    public RegionOptions {
        access = EnumSets.copyOf(access);
    }

    /** A random key, no counter, and this access. */
    public static RegionOptions of(Access... access) {
        return new RegionOptions(Set.copyOf(Arrays.asList(access)), OptionalLong.empty(), null);
    }

    /** Uses this key, for a C peer that expects it. Any peer that guesses the key can use the region. */
    public RegionOptions key(long requested) {
        return new RegionOptions(access, OptionalLong.of(requested), writeCounter);
    }

    /** Counts each write and changing atomic once its bytes are in place. Peers on this host then cannot map the region. */
    public RegionOptions countWrites(Counter counter) {
        return new RegionOptions(access, key, counter);
    }
}
