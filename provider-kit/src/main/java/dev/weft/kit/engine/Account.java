package dev.weft.kit.engine;

/** One limit on operations, an endpoint's sends or a queue's receives, and the place where they complete. */
final class Account {
    final Completions completions;
    final Tally tally;
    long failures;
    long refusals;
    private final int limit;
    private int used;
    private boolean refused;

    Account(Completions completions, Tally tally, int limit) {
        this.completions = completions;
        this.tally = tally;
        this.limit = limit;
    }

    boolean hasRoom() {
        return used < limit;
    }

    boolean isUsed() {
        return used > 0;
    }

    void take() {
        used++;
    }

    void release() {
        used--;
        if (refused) {
            roomAppeared();
        }
    }

    /** Notes that a post is about to return false. */
    void refuse() {
        refused = true;
        refusals++;
        completions.room.refuse();
    }

    void roomAppeared() {
        refused = false;
        completions.room.appear();
    }
}
