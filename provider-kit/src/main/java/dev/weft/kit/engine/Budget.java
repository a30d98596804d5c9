package dev.weft.kit.engine;

import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A receive queue's room for unexpected messages, which it lends to senders. Each has a {@link Loan}. */
final class Budget {
    final long totalHeaders;
    final long totalBytes;
    long freeHeaders;
    long freeBytes;
    int loans;

    /** Loans that got less than they wanted, in the order in which they are to be served. */
    final ArrayDeque<Loan> hungry = new ArrayDeque<>(0);

    /** Sessions that are not being read, because their next frame has no room. */
    final ArrayDeque<Session> stalled = new ArrayDeque<>(0);

    /** Loans that have been granted credit since they were last asked to return it. */
    final Set<Loan> lenders = new LinkedHashSet<>();

    Budget(int headers, int bytes) {
        totalHeaders = headers;
        totalBytes = bytes;
        freeHeaders = headers;
        freeBytes = bytes;
    }

    /** Asks all other senders for the credit that they are not using. */
    void recallFor(Loan needy) {
        if (lenders.size() > (lenders.contains(needy) ? 1 : 0)) {
            for (Loan other : List.copyOf(lenders)) {
                if (other != needy) {
                    lenders.remove(other);
                    other.recall();
                }
            }
        }
    }

    boolean isHalfSpent() {
        return freeHeaders < totalHeaders / 2 || freeBytes < totalBytes / 2;
    }

    void resumeStalled() {
        while (!stalled.isEmpty()) {
            stalled.remove().signal();
        }
    }

    void offerToNextHungry() {
        Loan next = hungry.poll();
        if (next != null) {
            next.serveHungry();
        }
    }
}
