package dev.weft.kit.engine;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds unfinished operations by their context, at no cost to a post. It scans, and once scans have cost as much as sorting
 * would, it sorts a snapshot. That holds numbers only, so it keeps nothing of the user's.
 */
final class ContextIndex {
    private static final int SCANS_PER_SNAPSHOT = 32;

    /** Each is the hash of a context above the number of a record, which may have been reused since. */
    private long[] snapshot = {};

    /** The snapshot has every unfinished operation up to this one. */
    private long lastSequence = -1;

    private int scans;

    /** The oldest of the chosen operations that has this very context. A record's number is its place in the list. */
    @Nullable
    Op findOldest(List<Op> records, Object context, Predicate<Op> chosen) {
        long hash = System.identityHashCode(context);
        int found = Arrays.binarySearch(snapshot, hash << Integer.SIZE);
        Op oldest = null;
        for (int i = found < 0 ? ~found : found; i < snapshot.length && snapshot[i] >> Integer.SIZE == hash; i++) {
            Op op = records.get((int) snapshot[i]);
            oldest = op.sequence <= lastSequence ? older(oldest, op, context, chosen) : oldest;
        }
        return oldest != null ? oldest : scan(records, context, chosen);
    }

    private @Nullable Op scan(List<Op> records, Object context, Predicate<Op> chosen) {
        Op oldest = null;
        for (Op op : records) {
            oldest = older(oldest, op, context, chosen);
        }
        if (++scans == SCANS_PER_SNAPSHOT) {
            scans = 0;
            takeSnapshot(records);
        }
        return oldest;
    }

    @SuppressWarnings("ReferenceEquality") // the API promises the very same context
    private static @Nullable Op older(@Nullable Op best, Op op, Object context, Predicate<Op> chosen) {
        boolean wins = op.context == context && (best == null || op.sequence < best.sequence) && chosen.test(op);
        return wins ? op : best;
    }

    private void takeSnapshot(List<Op> records) {
        lastSequence = records.stream().mapToLong(op -> op.sequence).max().orElse(-1);
        snapshot = records.stream()
                .filter(op -> op.context != null)
                .mapToLong(op -> (long) System.identityHashCode(op.context) << Integer.SIZE | op.number)
                .sorted()
                .toArray();
    }
}
