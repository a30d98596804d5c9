package dev.weft.kit.loop;

/**
 * Tells from the length of yields whether waiters share their core with threads that compute. Such a thread keeps the core
 * for milliseconds after a yield, but gives it up at once to a sleeper that is woken.
 */
final class Crowding {
    /** Less than any time slice, and more than a round of other waiters that yield too. */
    private static final long SLOW_YIELD_NS = 250_000;

    /** After so many, a slow yield is an accident, such as a garbage collection. */
    private static final int QUICK_YIELDS_OF_A_FREE_CORE = 64;

    // Only another yield shows that the core is free again, and it may cost a slice. So verdicts grow longer.
    private static final long FIRST_VERDICT_NS = 4_000_000;
    private static final long LONGEST_VERDICT_NS = 256_000_000;
    private static final int VERDICT_GROWTH = 4;

    private int quickYields;
    private long verdictStartNs;
    private long verdictNs;

    /** Whether a waiter should sleep where it would yield. It needs no lock, since a stale answer costs only time. */
    boolean isCrowded(long nowNs) {
        return verdictNs > 0 && nowNs - verdictStartNs < verdictNs;
    }

    void yielded(long startNs, long endNs) {
        if (endNs - startNs < SLOW_YIELD_NS) {
            quickYields = Math.min(quickYields + 1, QUICK_YIELDS_OF_A_FREE_CORE);
            return;
        }
        verdictStartNs = endNs;
        verdictNs = quickYields == QUICK_YIELDS_OF_A_FREE_CORE
                ? 0
                : Math.clamp(verdictNs * VERDICT_GROWTH, FIRST_VERDICT_NS, LONGEST_VERDICT_NS);
        quickYields = 0;
    }
}
