package dev.weft.cli.bench;

import dev.weft.Capability;
import java.util.List;
import java.util.Locale;

/** The kinds of work that can be timed. */
enum Test {
    LAT(Capability.TAGGED, 8),
    STREAM(Capability.TAGGED, 8, 4 << 10, 1 << 20),
    WRITE(Capability.RMA, 8, 4 << 10, 1 << 20),
    READ(Capability.RMA, 8, 4 << 10, 1 << 20),
    ATOMIC(Capability.ATOMIC, Long.BYTES);

    final Capability needs;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<Integer> defaultSizes;

    Test(Capability needs, Integer... defaultSizes) {
        this.needs = needs;
        this.defaultSizes = List.of(defaultSizes);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
