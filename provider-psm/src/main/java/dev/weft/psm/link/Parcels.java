package dev.weft.psm.link;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The pool of parcels. It keeps each reachable until it is given back, so that one which a library never finishes
 * with, because its peer has died, is neither reused nor freed.
 */
final class Parcels {
    private static final int MAX_SPARE_BYTES = 2 << 20;

    /** Links whose peers do not read keep what they have filled. Beyond this, all links make do with small parcels. */
    private static final int MAX_UNSENT_LARGE_BYTES = 2 << 20;

    /** An allocation that fails first collects garbage and sleeps, for half a second. */
    private static final long REST_AFTER_SHORTAGE_NS = TimeUnit.SECONDS.toNanos(5);

    private final int largeBytes;
    private final List<@Nullable Parcel> byId = new ArrayList<>();
    private final IntArrayList spareIds = new IntArrayList();
    private final ArrayDeque<Parcel> spareSmall = new ArrayDeque<>();
    private final ArrayDeque<Parcel> spareLarge = new ArrayDeque<>();
    private long allocatesFromNs = System.nanoTime();
    private int unsentLargeBytes;

    Parcels(int largeBytes) {
        this.largeBytes = largeBytes;
    }

    /** Returns null if the JVM has no direct memory left. */
    @Nullable
    Parcel take(boolean large) {
        Parcel spare = (large ? spareLarge : spareSmall).pollLast();
        return spare != null ? spare : create(large ? largeBytes : Sizes.SMALL_BYTES);
    }

    /** Returns null if links hold enough of them already, or memory is short. */
    @Nullable
    Parcel takeLargeToFill() {
        Parcel parcel = unsentLargeBytes < MAX_UNSENT_LARGE_BYTES ? take(true) : null;
        if (parcel != null) {
            parcel.isUnsentLarge = true;
            unsentLargeBytes += largeBytes;
        }
        return parcel;
    }

    /** Notes that no link holds the parcel any more. */
    void leftItsLink(Parcel parcel) {
        if (parcel.isUnsentLarge) {
            parcel.isUnsentLarge = false;
            unsentLargeBytes -= largeBytes;
        }
    }

    private @Nullable Parcel create(int capacityBytes) {
        if (System.nanoTime() - allocatesFromNs < 0) {
            return null;
        }
        if (spareIds.isEmpty()) {
            spareIds.addInt(byId.size());
            byId.add(null);
        }
        try {
            Parcel parcel = new Parcel(spareIds.getInt(spareIds.size() - 1), capacityBytes);
            byId.set(spareIds.removeAt(spareIds.size() - 1), parcel);
            return parcel;
        } catch (OutOfMemoryError e) {
            allocatesFromNs = System.nanoTime() + REST_AFTER_SHORTAGE_NS;
            return null;
        }
    }

    Parcel find(int id) {
        return requireNonNull(byId.get(id));
    }

    void giveBack(Parcel parcel) {
        leftItsLink(parcel);
        parcel.destination = null;
        ArrayDeque<Parcel> spares = parcel.isLarge() ? spareLarge : spareSmall;
        if (spares.size() * parcel.bytes.capacity() < MAX_SPARE_BYTES) {
            spares.addLast(parcel);
        } else {
            byId.set(parcel.id, null);
            spareIds.addInt(parcel.id);
        }
    }
}
