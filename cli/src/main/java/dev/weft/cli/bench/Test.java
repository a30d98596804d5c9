package dev.weft.cli.bench;

import dev.weft.Capability;
import java.util.List;
import java.util.Locale;

/** The kinds of work that can be timed. */
enum Test {
    LAT(Capability.SEND, 8),
    STREAM(Capability.SEND, 8, 4 << 10, 1 << 20),
    DUPLEX(Capability.SEND, 8, 4 << 10, 1 << 20),
    WRITE(Capability.RMA, 8, 4 << 10, 1 << 20),
    READ(Capability.RMA, 8, 4 << 10, 1 << 20),
    ATOMIC(Capability.ATOMIC, Long.BYTES),
    BARRIER(Capability.TAGGED, 0),
    ALLREDUCE(Capability.TAGGED, 8, 1 << 20),
    ALLTOALL(Capability.TAGGED, 8, 1 << 20);

    final Capability needs;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<Integer> defaultSizes;

    Test(Capability needs, Integer... defaultSizes) {
        this.needs = needs;
        this.defaultSizes = List.of(defaultSizes);
    }

    /** Whether it runs among the ranks of a job, rather than between a client and a server. */
    boolean isCollective() {
        return compareTo(BARRIER) >= 0;
    }

    boolean sendsMessages() {
        return needs == Capability.SEND;
    }

    boolean hasFixedSize() {
        return this == ATOMIC || this == BARRIER;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
