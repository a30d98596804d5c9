package dev.weft.kit.engine;

import dev.weft.FabricException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Closes the endpoints that have automatic progress when the JVM exits normally, so that what they sent arrives. */
final class ExitHook {
    private static final Set<EngineDomain> OPEN = new LinkedHashSet<>();
    private static final Thread HOOK = new Thread(ExitHook::closeAll, "weft-exit");

    private ExitHook() {}

    static synchronized void watch(EngineDomain domain) {
        if (OPEN.add(domain) && OPEN.size() == 1) {
            unlessExiting(() -> Runtime.getRuntime().addShutdownHook(HOOK));
        }
    }

    // A hook that stayed would keep this class's loader alive in an application server.
    static synchronized void forget(EngineDomain domain) {
        if (OPEN.remove(domain) && OPEN.isEmpty()) {
            unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(HOOK));
        }
    }

    private static void unlessExiting(Runnable change) {
        try {
            change.run();
        } catch (IllegalStateException exiting) {
            // Hooks can no longer change. Whoever opens a domain this late closes it.
        }
    }

    private static synchronized List<EngineDomain> snapshot() {
        return List.copyOf(OPEN);
    }

    // Logging is shutting down too, so a loss goes to standard error.
    private static void closeAll() {
        for (EngineDomain domain : snapshot()) {
            try {
                domain.closeMembers();
            } catch (FabricException e) {
                System.err.println("weft: at exit: " + e.getMessage());
            }
        }
    }
}
