package dev.weft.kit.engine;

import java.util.ArrayDeque;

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

    Budget(int headers, int bytes) {
        totalHeaders = headers;
        totalBytes = bytes;
        freeHeaders = headers;
        freeBytes = bytes;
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
