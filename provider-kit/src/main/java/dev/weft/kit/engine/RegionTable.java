package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Status;
import dev.weft.kit.memory.Allocation;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.memory.Rights;
import dev.weft.kit.memory.SharedBlock;
import dev.weft.kit.memory.Windows;
import dev.weft.kit.wire.Ranges;
import java.security.SecureRandom;
import java.util.OptionalLong;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** A domain's open regions, by key. */
final class RegionTable {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** What peers can reach under one key. */
    record Entry(
            Allocation allocation, int rights, @Nullable EngineCounter writeCounter) {}

    private final Long2ObjectHashMap<Entry> byKey = new Long2ObjectHashMap<>();

    long add(OptionalLong requestedKey, Entry entry) {
        long key = requestedKey.orElseGet(RANDOM::nextLong);
        if (byKey.containsKey(key)) {
            throw new IllegalArgumentException("another open region of this domain has the key that was asked for");
        }
        byKey.put(key, entry);
        return key;
    }

    void remove(long key) {
        SharedBlock shared = requireNonNull(byKey.remove(key)).allocation().shared();
        if (shared != null) {
            shared.revoke();
        }
    }

    Windows memory(long key) {
        return requireNonNull(byKey.get(key)).allocation().memory();
    }

    @Nullable
    Entry find(long key) {
        return byKey.get(key);
    }

    Status check(Ranges ranges, int needed) {
        Status status = Status.OK;
        for (int i = 0; i < ranges.count() && status == Status.OK; i++) {
            Entry entry = byKey.get(ranges.key(i));
            status = entry == null
                    ? Status.BAD_KEY
                    : Rights.check(
                            entry.allocation().memory(), entry.rights(), needed, ranges.offset(i), ranges.length(i));
        }
        return status;
    }

    /** Sets the cursor to ranges that passed {@link #check}. */
    void aim(Cursor cursor, Ranges ranges) {
        if (ranges.count() == 1) {
            memory(ranges.key(0)).aim(cursor, ranges.offset(0), ranges.length(0));
        } else {
            cursor.clear();
            for (int i = 0; i < ranges.count(); i++) {
                memory(ranges.key(i)).appendTo(cursor, ranges.offset(i), ranges.length(i));
            }
        }
    }

    /** Counts one write for each region that it touched. */
    void countWrite(Ranges ranges) {
        for (int i = 0; i < ranges.count(); i++) {
            EngineCounter counter = requireNonNull(byKey.get(ranges.key(i))).writeCounter();
            if (counter != null && ranges.indexOf(ranges.key(i)) == i) {
                counter.count(true);
            }
        }
    }
}
