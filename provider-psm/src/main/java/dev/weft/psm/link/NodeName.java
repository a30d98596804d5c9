package dev.weft.psm.link;

import dev.weft.Address;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A process, as the host of an address names it.
 *
 * @param epid the library's id of its endpoint, which a later process may get again
 * @param incarnation a random number that tells such processes apart
 */
record NodeName(long epid, int incarnation) {
    private static final Pattern TEXT = Pattern.compile("(\\p{XDigit}{1,16})-(\\p{XDigit}{1,8})");

    static NodeName of(Address address) {
        Matcher parts = TEXT.matcher(address.host());
        if (!parts.matches() || address.port() <= 0) {
            throw new IllegalArgumentException(address + " is not a " + address.scheme() + " address: give the one that"
                    + " the peer's endpoint reports, such as " + address.scheme() + "://40302-5e1f09ac:7400");
        }
        return new NodeName(Long.parseUnsignedLong(parts.group(1), 16), Integer.parseUnsignedInt(parts.group(2), 16));
    }

    @Override
    public String toString() {
        return "%x-%08x".formatted(epid, incarnation);
    }
}
