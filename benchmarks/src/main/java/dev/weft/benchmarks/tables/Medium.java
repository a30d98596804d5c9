package dev.weft.benchmarks.tables;

import java.util.List;
import java.util.Locale;

/** What carries a row's traffic. */
enum Medium {
    SHM("shm", "shm"),
    /** The same-host route of {@code sockets}. The peers use their shared memory. */
    ROUTE("sockets,shm", "shm"),
    TCP("sockets", "tcp"),
    UDP("udp", "udp;ofi_rxd"),
    /** On a loopback of its own, with Ethernet's MTU. */
    UDP1500("udp", "udp;ofi_rxd"),
    /** Plain datagrams. */
    DGRAM("udp", "udp"),
    PSM2("psm2", "psm2");

    static final List<Medium> USUAL = List.of(SHM, TCP, UDP);

    final String provider;
    final String libfabricProvider;

    Medium(String provider, String libfabricProvider) {
        this.provider = provider;
        this.libfabricProvider = libfabricProvider;
    }

    boolean isMemory() {
        return this == SHM || this == ROUTE;
    }

    boolean isUdp() {
        return this == UDP || this == UDP1500;
    }

    /** What goes before a program that runs on it. */
    Command launcher() {
        return switch (this) {
            case UDP1500 -> Command.of("unshare", "-rn", "sh", "-ec", "ip link set lo mtu 1500 up; exec \"$@\"", "-");
            case PSM2 -> Command.of("env", "PSM2_DEVICES=self,shm");
            default -> Command.of();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
