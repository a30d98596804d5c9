package dev.weft.psm.library;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of the process that the libraries read or disturb: its environment and its signal handlers. */
final class Libc {
    /** INT, ILL, ABRT, BUS, SEGV and TERM. */
    private static final int[] SIGNALS_TAKEN = {2, 4, 6, 7, 11, 15};

    static {
        Native.register(Libc.class, Platform.C_LIBRARY_NAME);
    }

    private Libc() {}

    static native int setenv(String name, String value, boolean overwrite);

    static native int unsetenv(String name);

    private static native int sigaction(int signal, @Nullable Pointer action, @Nullable Pointer previous);

    /** Runs an action that swaps handlers and restores them itself, so that its own are never taken for the JVM's. */
    static synchronized <T> T alone(Supplier<T> action) {
        return action.get();
    }

    /** Runs an action, and puts the JVM's handlers back after it. */
    static synchronized <T> T keepingSignalHandlers(Supplier<T> action) {
        Map<Integer, Memory> handlers = new HashMap<>();
        for (int signal : SIGNALS_TAKEN) {
            Memory saved = new Memory(Abi.SIGACTION_BYTES);
            sigaction(signal, null, saved);
            handlers.put(signal, saved);
        }
        try {
            return action.get();
        } finally {
            for (int signal : SIGNALS_TAKEN) {
                sigaction(signal, handlers.get(signal), null);
            }
        }
    }
}
