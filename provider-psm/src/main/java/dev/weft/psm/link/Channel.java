package dev.weft.psm.link;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The node's half of a link: its order, its credit and its end. Credit returns only when the link's reader has taken a
 * message, so a domain that stalls holds one window and hinders no other. Unless a method says otherwise, call it with
 * the node's lock.
 */
final class Channel {
    private static final int NONE = -1;

    final Neighbour neighbour;

    /** Even at the end that dialled, and odd at the other. */
    final int id;

    /** Whether it is waiting for its turn to send. */
    boolean queued;

    private final Node node;
    private final @Nullable Doorbell doorbell;
    private final Runnable runCallback = this::runCallback;

    /** Set and run under the domain's lock. */
    private Runnable callback = () -> {};

    private boolean armed;
    private boolean wantsInput;

    private int portToOpen = NONE;
    private int endToSend = NONE;
    private @Nullable Parcel outgoing;
    private int credit = Sizes.WINDOW;
    private int sentCount;

    /** By sequence number, since a small message may overtake a large one. */
    private final AtomicReferenceArray<@Nullable Parcel> arrived = new AtomicReferenceArray<>(Sizes.WINDOW);

    private int takenCount;
    private int peersCredit = Sizes.WINDOW;
    private int creditToReturn;
    private int endsAt = NONE;
    private volatile @Nullable IOException ending;

    /** With no doorbell, it belongs to no domain and can only be refused. */
    Channel(Neighbour neighbour, int id, @Nullable Doorbell doorbell) {
        this.neighbour = neighbour;
        this.id = id;
        this.doorbell = doorbell;
        node = neighbour.node;
    }

    void open(int port) {
        portToOpen = port;
        neighbour.schedule(this);
    }

    void onReady(Runnable newCallback) {
        callback = newCallback;
    }

    private void runCallback() {
        callback.run();
    }

    /** Returns false if there is input already, and it is wanted. */
    boolean arm(boolean input) {
        armed = true;
        wantsInput = input;
        return !input || (next(0) == null && ending == null);
    }

    private void alert() {
        if (armed && doorbell != null) {
            armed = false;
            doorbell.ring(runCallback, !node.isPolledFor(doorbell));
        }
    }

    boolean holdsOutput() {
        return outgoing != null;
    }

    /** Sends a tiny message, whose parcel stays the caller's, if nothing stands before it. */
    boolean sendCopy(Parcel parcel, int length) {
        if (length > Sizes.TINY_BYTES || queued || credit == 0 || ending != null || !neighbour.hasRoom()) {
            return false;
        }
        credit--;
        neighbour.sendCopy(nextTag(Tags.DATA, sentCount++), parcel.address, length);
        return true;
    }

    /** Takes the parcel over. There must be no other {@link #holdsOutput() held}. */
    void send(Parcel parcel, int length) {
        parcel.length = length;
        outgoing = parcel;
        scheduleIfDue();
    }

    private boolean canSendData() {
        return outgoing != null && credit >= node.sizes.cost(outgoing.length);
    }

    private void scheduleIfDue() {
        if (endToSend != NONE || (ending == null && (canSendData() || creditToReturn >= Sizes.RETURN_AT))) {
            neighbour.schedule(this);
        }
    }

    /** Sends at most one message, for which the neighbour has room. */
    void takeTurn() {
        Parcel parcel = outgoing;
        if (endToSend != NONE) {
            neighbour.sendCopy(nextTag(endToSend, sentCount), 0, 0);
            endToSend = NONE;
        } else if (ending != null) {
            return;
        } else if (portToOpen != NONE) {
            neighbour.sendCopy(Tags.of(Tags.OPEN, id ^ 1, portToOpen), 0, 0);
            portToOpen = NONE;
        } else if (parcel != null && canSendData()) {
            outgoing = null;
            credit -= node.sizes.cost(parcel.length);
            neighbour.send(nextTag(Tags.DATA, sentCount++), parcel);
            alert();
        } else if (creditToReturn > 0) {
            neighbour.sendCopy(nextTag(Tags.CREDIT, 0), 0, 0);
        }
        scheduleIfDue();
    }

    private long nextTag(int kind, int sequence) {
        int returned = creditToReturn;
        creditToReturn = 0;
        peersCredit += returned;
        return Tags.of(kind, id ^ 1, Tags.detail(returned, sequence));
    }

    /** Handles a message. Returns whether it has kept the parcel. */
    boolean receive(long tag, Parcel parcel) {
        int kind = Tags.kind(tag);
        int sequence = Tags.sequence(tag);
        credit += Tags.channelCredit(tag);
        if (ending != null) {
            return false;
        } else if (credit > Sizes.WINDOW || (kind == Tags.DATA && !accept(sequence, parcel))) {
            end(new ProtocolException("the peer does not keep to the link's window"));
            return false;
        } else if (kind == Tags.REFUSE) {
            end(new IOException("nothing listens at that port"));
        } else if (kind == Tags.CLOSE) {
            endsAt = sequence;
            endIfDrained();
        }
        scheduleIfDue();
        return kind == Tags.DATA;
    }

    private boolean accept(int sequence, Parcel parcel) {
        peersCredit -= node.sizes.cost(parcel.length);
        if (peersCredit < 0
                || parcel.length == 0
                || ((sequence - takenCount) & Tags.MAX_SEQUENCE) >= Sizes.WINDOW
                || arrived.getPlain(sequence % Sizes.WINDOW) != null) {
            return false;
        }
        arrived.setRelease(sequence % Sizes.WINDOW, parcel);
        if (wantsInput) {
            alert();
        }
        return true;
    }

    /** The next message in order, or one after it, if it is here. The link's domain may call this without the node's lock. */
    @Nullable
    Parcel next(int skipped) {
        return arrived.getAcquire((takenCount + skipped) & (Sizes.WINDOW - 1));
    }

    /** Gives back the parcel that {@link #next} returned. */
    void taken(Parcel parcel) {
        arrived.setPlain(takenCount++ & (Sizes.WINDOW - 1), null);
        creditToReturn += node.sizes.cost(parcel.length);
        node.parcels.giveBack(parcel);
        endIfDrained();
        scheduleIfDue();
    }

    private void endIfDrained() {
        if (endsAt == (takenCount & Tags.MAX_SEQUENCE)) {
            end(new EOFException("the connection was closed"));
        }
    }

    /** Why no more will arrive, or null. It needs no lock. */
    @Nullable
    IOException ending() {
        return ending;
    }

    void end(IOException reason) {
        if (ending == null) {
            ending = reason;
            alert();
        }
    }

    /** Drops what the library has not been given, and tells the peer with a CLOSE or a REFUSE if it needs to know. */
    void close(int kind) {
        armed = false;
        end(new EOFException("the connection was closed at this end"));
        for (int i = 0; i < Sizes.WINDOW; i++) {
            drop(arrived.getAndSet(i, null));
        }
        drop(outgoing);
        outgoing = null;
        neighbour.forget(this);
        if (portToOpen == NONE && endsAt == NONE) {
            endToSend = kind;
            scheduleIfDue();
        }
    }

    private void drop(@Nullable Parcel parcel) {
        if (parcel != null) {
            node.parcels.giveBack(parcel);
        }
    }
}
