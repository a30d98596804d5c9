package dev.weft.psm.library;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How a process's one native endpoint is opened. It always has the {@code self} device.
 *
 * @param generation which library
 * @param libraryFile the library's name or path
 * @param jobKey what all peers must have in common
 * @param usesShm whether the library's own {@code shm} device is on
 * @param port the adapter's port, or null for none
 */
public record Setup(
        Generation generation,
        String libraryFile,
        UUID jobKey,
        boolean usesShm,
        @Nullable Port port) {
    /**
     * A port of an adapter.
     *
     * @param unit the adapter's number, from 0
     * @param number the port's number, from 1
     */
    public record Port(int unit, int number) {}

    String devices() {
        return "self" + (usesShm ? ",shm" : "") + (port == null ? "" : "," + generation.adapterDevice);
    }

    @Override
    public String toString() {
        return libraryFile + " with devices " + devices()
                + (port == null ? "" : " (unit " + port.unit() + ", port " + port.number() + ")") + " and job key "
                + jobKey;
    }
}
