package dev.weft.psm.library;

import dev.weft.kit.natives.NativeFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Refuses the connections that would end the process, or block it for a peer that is known to be gone. */
final class Reachability {
    /** The bits of a PSM2 endpoint id that name its format. The library aborts on a format that it does not know. */
    private static final long FORMAT_MASK = 7;

    /** The low half of the id of a PSM2 endpoint that has no adapter. The high half is then its process id. */
    private static final int LOCAL_ONLY = 0xa;

    private Reachability() {}

    static void check(Setup setup, long ownEpid, long epid) throws IOException {
        if (epid == ownEpid) {
            return;
        }
        if (setup.port() == null && !setup.usesShm()) {
            throw new IOException(
                    "with " + setup.generation().devicesVariable() + "=self, no other process is in reach");
        }
        if (setup.generation() != Generation.PSM2) {
            return;
        }
        if (((epid ^ ownEpid) & FORMAT_MASK) != 0) {
            throw new IOException("its endpoint id has another format than this process's (PSM2_ADDR_FMT)");
        }
        if (setup.port() == null) {
            checkLocalProcess(ownEpid, epid);
        }
    }

    // Without an adapter, libpsm2 crashes as it logs that a peer's file is missing.
    private static void checkLocalProcess(long ownEpid, long epid) throws IOException {
        if ((int) ownEpid == LOCAL_ONLY
                && ((int) epid != LOCAL_ONLY
                        || ProcessHandle.of(epid >>> Integer.SIZE).isEmpty())) {
            throw new IOException("it is no running process of this host");
        }
        long user = Integer.toUnsignedLong(NativeFunction.inLibc("getuid").call(0, 0));
        Path file = Path.of("/dev/shm", "psm2_shm.%d%016x0".formatted(user, epid));
        if (!Files.isWritable(file)) {
            throw new IOException("it has no shm device that this user can reach (" + file + ")");
        }
    }
}
