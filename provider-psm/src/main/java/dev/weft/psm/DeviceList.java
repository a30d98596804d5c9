package dev.weft.psm;

import dev.weft.psm.library.Generation;
import java.util.Locale;

/** Which of a library's devices to use beside {@code self}, which endpoints of one process need to reach each other. */
record DeviceList(boolean shm, boolean adapter) {
    /** As {@link #parse(String, Generation)}, with a failure that names where the text came from. */
    static DeviceList parse(String text, String variable, Generation generation) {
        try {
            return parse(text, generation);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(variable + " cannot be '" + text + "': " + e.getMessage(), e);
        }
    }

    /** Reads a list in any of the spellings that the libraries take. An empty one means the adapter alone. */
    static DeviceList parse(String text, Generation generation) {
        boolean shm = false;
        boolean adapter = text.isBlank();
        for (String word : text.toLowerCase(Locale.ROOT).split("[\\s,;:]+", -1)) {
            switch (word) {
                case "", "self" -> {}
                case "shm", "shmem", "amsh" -> shm = true;
                case "hfi", "ipath", "ips" -> adapter = true;
                default ->
                    throw new IllegalArgumentException(
                            "'" + word + "' is none of self, shm and " + generation.adapterDevice);
            }
        }
        return new DeviceList(shm, adapter);
    }
}
