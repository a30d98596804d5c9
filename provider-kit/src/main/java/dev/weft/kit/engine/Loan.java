package dev.weft.kit.engine;

import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.Frame;

/**
 * The receiver's side of one connection's flow control. Every message spends a header credit, and one above {@link
 * Codec#SMALL_BYTES} also spends its length in byte credit. What an unexpected message spent stays out of the budget until a
 * receive takes it.
 *
 * <p>A peer whose wire has no credits is accounted for in the same way, and is held back by not being read.
 */
final class Loan {
    /** The header credit that every connection starts with, and can always return to, outside the budget. */
    static final int FLOOR_HEADERS = 64;

    private static final int FIRST_WINDOW_HEADERS = 256;
    private static final int FIRST_WINDOW_BYTES = 2 * Codec.EAGER_BYTES;
    private static final int MAX_WINDOW_HEADERS = 2048;
    private static final int MAX_WINDOW_BYTES = 8 << 20;

    /** Messages of peers that have gone still take room, which new peers' floors may overdraw by this much. */
    private static final int OVERDRAFT_HEADERS = 16384;

    private final Budget budget;
    private Runnable onGrant;

    private int headers = FLOOR_HEADERS;
    private int heldHeaders;
    private int chargedHeaders;
    private int lowHeaders = Integer.MAX_VALUE;
    private long bytes;
    private long lowBytes;
    private boolean wantsBytes;
    private boolean hungry;
    private boolean queued;
    private boolean closed;

    private int unsentHeaders;
    private long unsentBytes;
    private boolean grantDue;
    private boolean recallDue;

    /** The windows that the next top-up may have. They double with use, so an idle peer holds little. */
    private int earnedHeaders = FIRST_WINDOW_HEADERS;

    private long earnedBytes = FIRST_WINDOW_BYTES;

    Loan(Budget budget, Runnable onGrant) {
        this.budget = budget;
        this.onGrant = onGrant;
        budget.loans++;
        if (budget.isHalfSpent()) {
            budget.recallFor(this);
        }
    }

    static int byteCost(int length) {
        return length > Codec.SMALL_BYTES ? length : 0;
    }

    /** Accounts for a message that went straight into a receive. */
    void pass(int headerCost, int byteCost) {
        headers = Math.max(headers - headerCost, 0);
        if (byteCost != 0 && bytes >= byteCost) {
            bytes -= byteCost;
            budget.freeBytes += byteCost;
        }
    }

    /** Whether {@link #hold} would keep within the budget. It always does for a sender that keeps to its credit. */
    boolean canHold(int byteCost) {
        if (headers == 0) {
            topUp();
        }
        return headers > 0
                && budget.freeHeaders > -OVERDRAFT_HEADERS
                && (byteCost <= bytes || byteCost <= budget.freeBytes);
    }

    /** Accounts for a message that is kept. */
    void hold(int byteCost) {
        headers = Math.max(headers - 1, 0);
        heldHeaders++;
        if (bytes >= byteCost) {
            bytes -= byteCost;
        } else {
            budget.freeBytes -= byteCost;
        }
    }

    /** Keeps the header credit of a kept message through one more {@link #release}. */
    void holdAgain() {
        heldHeaders++;
    }

    /** Accounts for a kept message that is now taken. */
    void release(int byteCost) {
        heldHeaders--;
        budget.freeBytes += byteCost;
        settle();
        if (hungry) {
            topUp();
        }
        budget.offerToNextHungry();
        budget.resumeStalled();
    }

    /** Has the session signalled when a receive is posted or room returns. */
    void stall(Session session) {
        if (!budget.stalled.contains(session)) {
            budget.stalled.add(session);
        }
    }

    /** The sender asks for an answer, and maybe for bytes. Those are lent only on demand, since most peers need none. */
    void asked(Frame need) {
        boolean forBytes = need.length != 0;
        if (need.has(Frame.RETURN)) {
            takeBack(need.position, need.id);
        }
        if (forBytes && !wantsBytes && budget.isHalfSpent()) {
            budget.recallFor(this);
        }
        wantsBytes |= forBytes;
        grantDue = true;
        topUp();
    }

    void recall() {
        recallDue = true;
        grantDue = true;
        onGrant.run();
    }

    private void takeBack(int returnedHeaders, long returnedBytes) {
        long freed = Math.max(0, Math.min(returnedBytes, bytes));
        headers -= Math.min(returnedHeaders, headers);
        bytes -= freed;
        budget.freeBytes += freed;
        wantsBytes = false;
        earnedHeaders = FLOOR_HEADERS;
        earnedBytes = FIRST_WINDOW_BYTES;
        settle();
        budget.offerToNextHungry();
    }

    void topUpIfLow() {
        if (headers < lowHeaders || bytes < lowBytes) {
            topUp();
        }
    }

    void serveHungry() {
        queued = false;
        topUp();
    }

    // Windows shrink as peers are added, so that busy peers leave half of the budget for whoever floods.
    private void topUp() {
        if (closed) {
            return;
        }
        settle();
        long share = 2L * budget.loans;
        int windowHeaders = (int) Math.max(FLOOR_HEADERS, Math.min(budget.totalHeaders / share, earnedHeaders));
        long windowBytes =
                wantsBytes ? Math.max(FIRST_WINDOW_BYTES, Math.min(budget.totalBytes / share, earnedBytes)) : 0;
        lowHeaders = windowHeaders / 2;
        lowBytes = windowBytes / 2;
        long affordableHeaders = Math.max(FLOOR_HEADERS - headers - heldHeaders, 0) + Math.max(budget.freeHeaders, 0);
        int moreHeaders = headers < lowHeaders ? (int) Math.min(windowHeaders - headers, affordableHeaders) : 0;
        long moreBytes = bytes < lowBytes ? Math.min(windowBytes - bytes, budget.freeBytes) : 0;
        headers += moreHeaders;
        unsentHeaders += moreHeaders;
        bytes += moreBytes;
        unsentBytes += moreBytes;
        budget.freeBytes -= moreBytes;
        settle();
        hungry = headers < lowHeaders || bytes < lowBytes;
        if (hungry && !queued) {
            queued = true;
            budget.hungry.add(this);
            budget.recallFor(this);
        }
        if (moreHeaders > 0) {
            earnedHeaders = Math.min(2 * earnedHeaders, MAX_WINDOW_HEADERS);
        }
        if (moreBytes > 0) {
            earnedBytes = Math.min(2 * earnedBytes, MAX_WINDOW_BYTES);
        }
        if (moreBytes > 0 || (moreHeaders > 0 && headers > FLOOR_HEADERS)) {
            budget.lenders.add(this);
        }
        grantDue |= moreHeaders > 0 || moreBytes > 0;
        if (grantDue) {
            onGrant.run();
        }
    }

    // Messages that pass straight through leave the budget alone until here, which keeps them quick.
    private void settle() {
        int charged = Math.max(headers + heldHeaders - (closed ? 0 : FLOOR_HEADERS), 0);
        budget.freeHeaders += chargedHeaders - charged;
        chargedHeaders = charged;
    }

    boolean isGrantDue() {
        return grantDue;
    }

    void describeGrant(Frame frame) {
        frame.reset(Frame.Kind.CREDIT, wantsBytes && bytes < Codec.EAGER_BYTES ? Frame.DRY : 0, 0);
        frame.flags |= recallDue ? Frame.RETURN : 0;
        frame.position = unsentHeaders;
        frame.length = (int) Math.min(unsentBytes, Integer.MAX_VALUE);
    }

    void grantSent() {
        recallDue = false;
        grantDue = false;
        unsentHeaders = 0;
        unsentBytes = 0;
    }

    /** Returns what is lent. What is held returns as it is released. */
    void close() {
        closed = true;
        onGrant = () -> {}; // Messages that are kept refer to the loan, and must not keep the whole session.
        hungry = false;
        headers = 0;
        budget.freeBytes += bytes;
        bytes = 0;
        budget.loans--;
        budget.hungry.remove(this);
        budget.lenders.remove(this);
        settle();
        budget.offerToNextHungry();
        budget.resumeStalled();
    }
}
