package dev.weft.verbs;

import java.net.ProtocolException;

/**
 * One link's flow control, by which a send always finds a receive buffer. Each message starts with a header that carries it.
 *
 * <p>A data message spends a credit. An update, which only returns credit, has a buffer of its own, and the next may go
 * once the peer has acknowledged it. That needs no message of its own: a peer that sends nothing needs no more credit.
 */
final class RcCredits {
    static final int HEADER_BYTES = 8;

    /** The credits that each end starts with. */
    static final int FLOOR = 3;

    /** The buffers that a link needs at least: those, and one for an update. */
    static final int FLOOR_SLOTS = FLOOR + 1;

    static final int MAX_WINDOW = 15;

    private static final int UPDATE = 1;
    private static final int ACKNOWLEDGES = 2;
    private static final int STARVED = 4;
    private static final int LAST = 8;

    private int sendable = FLOOR;
    private int surrendered;
    private boolean mayUpdate = true;
    private boolean isEnding;

    /** The buffers that the peer's data may fill: it has credit for them, they are held, or they are owed. */
    private int window = FLOOR;

    private int held;
    private int owed;
    private boolean owesAcknowledgement;

    static boolean isUpdate(long header) {
        return (header & UPDATE) != 0;
    }

    /** Whether the sender had no credit left after it. */
    static boolean isStarved(long header) {
        return (header & STARVED) != 0;
    }

    /** Whether the sender is closing the link. */
    static boolean isLast(long header) {
        return (header & LAST) != 0;
    }

    /** How many credits the sender has given up for good. */
    static int surrendered(long header) {
        return (int) (header >> 16) & 0xff;
    }

    boolean canSend() {
        return sendable > 0;
    }

    boolean hasSurplus() {
        return sendable > FLOOR;
    }

    /** Gives up the credits above the floor, in the next data message. */
    void surrenderSurplus() {
        surrendered += sendable - FLOOR;
        sendable = FLOOR;
    }

    /** Has the next message say that it is the last. */
    void end() {
        isEnding = true;
    }

    boolean isUpdateDue() {
        return mayUpdate && (isEnding || owed >= (window + 1) / 2);
    }

    /** The header of a message that is about to be posted. The buffers that were consumed must be posted before it. */
    long send(boolean update) {
        long header = (owesAcknowledgement ? ACKNOWLEDGES : 0) | (isEnding ? LAST : 0) | owed << 8;
        if (update) {
            mayUpdate = false;
            header |= UPDATE;
        } else {
            sendable--;
            header |= (sendable == 0 ? STARVED : 0) | surrendered << 16;
            surrendered = 0;
        }
        owed = 0;
        owesAcknowledgement = false;
        return header;
    }

    /** Takes a header as it arrives. The buffer of a data message is held until it is {@link #consumed}. */
    void receive(long header) throws ProtocolException {
        boolean update = isUpdate(header);
        int left = window - surrendered(header);
        int granted = (int) (header >> 8) & 0xff;
        if ((update ? owesAcknowledgement : held + owed >= left) || left < FLOOR || sendable + granted > MAX_WINDOW) {
            throw new ProtocolException("the peer does not keep to its credit");
        }
        window = left;
        sendable += granted;
        mayUpdate |= (header & ACKNOWLEDGES) != 0;
        owesAcknowledgement |= update;
        held += update ? 0 : 1;
    }

    void consumed() {
        held--;
        owed++;
    }

    boolean canWiden(int slots) {
        return window + slots <= MAX_WINDOW;
    }

    void widen(int slots) {
        window += slots;
        owed += slots;
    }

    /** All the buffers that are set aside for the link. */
    int slots() {
        return window + 1;
    }

    /** Those of them that the peer may be filling now. */
    int slotsAtRisk() {
        return slots() - held - owed;
    }
}
