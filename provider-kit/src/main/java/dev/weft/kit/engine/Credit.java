package dev.weft.kit.engine;

import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.Frame;

/** The sender's side of one connection's flow control: what the peer's {@link Loan} has lent. */
final class Credit {
    /** How a message can go now. */
    enum Way {
        EAGER,
        OFFER,
        WAIT
    }

    private long headers = Loan.FLOOR_HEADERS;

    /** What {@link #headers} would be but for {@link #spendHeader}, so that the short cut need not count its messages. */
    private long headersButForShortCut = headers;

    private long bytes;
    private boolean dry;
    private boolean askedForBytes;
    private boolean askDue;
    private boolean returnDue;
    private int returnedHeaders;
    private long returnedBytes;

    /** For a wire that has no credits. */
    void makeUnlimited() {
        changeHeaders(Long.MAX_VALUE / 2);
        bytes = Long.MAX_VALUE / 2;
    }

    boolean hasHeader() {
        return headers > 0;
    }

    boolean covers(int length) {
        return headers > 0 && Loan.byteCost(length) <= bytes;
    }

    /** For a message that leaves by the short cut. */
    void spendHeader() {
        headers--;
    }

    long headersSpent() {
        return headersButForShortCut - headers;
    }

    /** For an operation that is queued. */
    void reserveHeader() {
        changeHeaders(-1);
    }

    void refundHeader() {
        changeHeaders(1);
    }

    private void changeHeaders(long change) {
        headers += change;
        headersButForShortCut += change;
    }

    void spendBytes(int length) {
        if (length > Codec.SMALL_BYTES) {
            bytes -= length;
        }
    }

    /** A wait is short: the peer answers at once, with bytes or with word that it has none. */
    Way wayFor(int length) {
        if (Loan.byteCost(length) <= bytes) {
            return Way.EAGER;
        }
        if (dry) {
            return Way.OFFER;
        }
        askDue |= !askedForBytes;
        askedForBytes = true;
        return Way.WAIT;
    }

    void receive(Frame grant) {
        changeHeaders(grant.position);
        bytes += grant.length;
        dry = grant.has(Frame.DRY);
        askedForBytes &= askDue;
        if (grant.has(Frame.RETURN)) {
            int spare = Math.clamp(headers - Loan.FLOOR_HEADERS, 0, Integer.MAX_VALUE - returnedHeaders);
            changeHeaders(-spare);
            returnedHeaders += spare;
            returnedBytes += bytes;
            bytes = 0;
            returnDue = true;
            askDue = true;
        }
    }

    void askForHeartbeat() {
        askDue = true;
    }

    boolean isAskDue() {
        return askDue;
    }

    void describeAsk(Frame frame) {
        frame.reset(Frame.Kind.NEED, returnDue ? Frame.RETURN : 0, returnedBytes);
        frame.position = returnedHeaders;
        frame.length = askedForBytes ? 1 : 0;
    }

    void askSent() {
        returnDue = false;
        returnedHeaders = 0;
        returnedBytes = 0;
        askDue = false;
    }
}
