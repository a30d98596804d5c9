package dev.weft.psm.link;

import dev.weft.psm.library.MatchedQueue;

/**
 * Keeps receives posted for the small messages of all peers, or for the large ones. A receive whose sender died in
 * mid-message never completes, so it counts those that are not matched yet, rather than those not completed.
 */
final class Receives {
    private final MatchedQueue queue;
    private final Parcels parcels;
    private final long tag;
    private final int wanted;
    private long posted;
    private long matched;

    Receives(MatchedQueue queue, Parcels parcels, boolean large, int wanted) {
        this.queue = queue;
        this.parcels = parcels;
        this.wanted = wanted;
        tag = large ? Tags.LARGE : 0;
    }

    /** When memory is short it posts fewer, and messages wait in the library. */
    void topUp() {
        while (posted - matched < wanted) {
            Parcel parcel = parcels.take(tag == Tags.LARGE);
            if (parcel == null) {
                return;
            }
            if (queue.startReceive(tag, Tags.LARGE, parcel.address, parcel.bytes.capacity(), parcel.id)
                    != MatchedQueue.OK) {
                parcels.giveBack(parcel);
                return;
            }
            parcel.ordinal = posted++;
        }
    }

    /** Receives match in the order posted, so all before this one are taken too. */
    void completed(Parcel parcel) {
        matched = Math.max(matched, parcel.ordinal + 1);
    }

    /** Notices when dead senders hold every receive. */
    void audit() {
        if (queue.hasUnmatched(tag, Tags.LARGE)) {
            matched = posted;
        }
    }
}
