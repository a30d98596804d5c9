package dev.weft;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * A choice of providers or interfaces by name, as {@code FI_PROVIDER} writes it.
 *
 * @param names the names, in lower case; none means all
 * @param excludes whether the names are those to leave out
 */
public record NameFilter(List<String> names, boolean excludes) {
    /** Allows every name. */
    public static final NameFilter ALL = new NameFilter(List.of(), false);

    /** Copies the names, in lower case. */
    public NameFilter {
        names = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    /**
     * Reads names parted by commas or spaces. A leading {@code ^} negates the whole list.
     *
     * @throws IllegalArgumentException if the list both allows and excludes names
     */
    public static NameFilter parse(String text) {
        boolean excludes = text.strip().startsWith("^");
        if (!excludes && text.contains("^")) {
            throw new IllegalArgumentException("'" + text + "' mixes names to use and names to leave out: "
                    + "^ goes first, and negates the whole list");
        }
        return new NameFilter(Setting.items(text.replace("^", "")), excludes);
    }

    /** Whether a provider that goes by these names (its own and its aliases) passes. */
    public boolean allows(Collection<String> providerNames) {
        return names.isEmpty() || Collections.disjoint(names, providerNames) == excludes;
    }

    @Override
    public String toString() {
        return (excludes ? "^" : "") + String.join(",", names);
    }
}
