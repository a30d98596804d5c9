package dev.weft.psm.library;

import com.sun.jna.Library;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.weft.FabricException;
import dev.weft.kit.natives.NativeFunction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A loaded library. It is never unloaded or finalized, since neither library can be started twice. */
public final class PsmLibrary {
    /** RTLD_LAZY without RTLD_GLOBAL: the two libraries have internal names in common. */
    private static final int PRIVATE_SYMBOLS = 1;

    private static final Map<String, PsmLibrary> LOADED = new HashMap<>();

    final Generation generation;
    private final NativeLibrary library;
    private int initStatus = -1;

    private PsmLibrary(Generation generation, String file) {
        this.generation = generation;
        library = Libc.keepingSignalHandlers(
                () -> NativeLibrary.getInstance(file, Map.of(Library.OPTION_OPEN_FLAGS, PRIVATE_SYMBOLS)));
        library.getFunction(generation.scheme() + "_init");
    }

    /**
     * Loads a library, without starting it.
     *
     * @throws UnsatisfiedLinkError if the file is missing, or is another library
     */
    public static synchronized PsmLibrary load(Generation generation, String file) {
        if (LOADED.isEmpty()) {
            tameEnvironment();
        }
        return LOADED.computeIfAbsent(generation + file, key -> new PsmLibrary(generation, file));
    }

    // For both at once, since the compatibility wrapper loads PSM2. The libraries read these again later, and at exit.
    private static void tameEnvironment() {
        Libc.unsetenv("HFI_BACKTRACE");
        for (String name : List.of("IPATH_NO_BACKTRACE", "IPATH_NO_CPUAFFINITY", "HFI_NO_CPUAFFINITY")) {
            Libc.setenv(name, "1", true);
        }
        for (Generation each : Generation.values()) {
            Libc.setenv(each + "_NO_VERBOSE_ERRORS", "1", false);
            Libc.setenv(each + "_TRACEMASK", "0", false);
        }
        // PSM2 aborts when it fails to read a sender's memory, as when that process has died.
        Libc.setenv("PSM2_KASSIST_MODE", "none", false);
    }

    /** Whether this is libpsm2-compat's stand-in for PSM, which drives Omni-Path adapters only. */
    public boolean isCompatibilityWrapper() {
        return generation == Generation.PSM && defines(library, "psm2_init");
    }

    /**
     * Whether this is Debian's build of PSM, which crashes as it opens its {@code shm} device unless its allocator has
     * been replaced. Only that packaging has this directory.
     */
    boolean crashesWithShm() {
        try {
            return generation == Generation.PSM
                    && !defines(NativeLibrary.getProcess(), "psmi_malloc_internal")
                    && Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)
                            .contains(" /usr/lib/libpsm1/libpsm_infinipath.so");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean defines(NativeLibrary scope, String symbol) {
        try {
            scope.getFunction(symbol);
            return true;
        } catch (UnsatisfiedLinkError absent) {
            return false;
        }
    }

    /**
     * Starts the library, once. Before 11.2.229 PSM2 reports an internal error when it finds no adapter; its local
     * devices work all the same, and opening an adapter then crashes.
     */
    synchronized void initialize(boolean forAdapter) {
        if (initStatus < 0) {
            invoke("error_register_handler", 0L, Abi.ERRHANDLER_NOP);
            initStatus = invoke("init", new int[] {generation.majorVersion}, new int[] {generation.minorVersion});
        }
        if (generation != Generation.PSM2 || initStatus != Abi.INTERNAL_ERR) {
            check("init", initStatus);
        } else if (forAdapter) {
            throw new FabricException("libpsm2 finds no adapter that it can drive: " + describe("init", initStatus));
        }
    }

    /** Calls a function that is not on the data path, named without its prefix. */
    int invoke(String name, Object... arguments) {
        return library.getFunction(generation.scheme() + "_" + name).invokeInt(arguments);
    }

    NativeFunction bind(String name) {
        return NativeFunction.at(Pointer.nativeValue(library.getFunction(generation.scheme() + "_" + name)));
    }

    void check(String name, int status) {
        if (status != Abi.OK) {
            throw new FabricException(describe(name, status));
        }
    }

    String describe(String name, int status) {
        String text = library.getFunction(generation.scheme() + "_error_get_string")
                .invokeString(new Object[] {status}, false);
        return generation.scheme() + "_" + name + " returned " + status + " (" + text + ")";
    }
}
