package dev.weft;

import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** Immutable sets of constants that print in a stable order. */
final class EnumSets {
    private EnumSets() {}

    static <E extends Enum<E>> Set<E> copyOf(Collection<E> constants) {
        return constants.isEmpty() ? Set.of() : Collections.unmodifiableSet(EnumSet.copyOf(constants));
    }
}
