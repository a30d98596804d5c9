package dev.weft.collectives;

import dev.weft.FabricException;
import dev.weft.Peer;
import org.jspecify.annotations.Nullable;

/** Another rank, as this one knows it. It is the context of the transfers with that rank. */
final class Member {
    final int rank;
    final Peer peer;

    /** The signature of the message that the posted receive waits for. There is one at a time. */
    int expected;

    /** Whether it has closed its group in good order. What it sent before is still to be had. */
    boolean left;

    @Nullable
    Mailbox mailbox;

    Member(int rank, Peer peer) {
        this.rank = rank;
        this.peer = peer;
    }

    FabricException failed(@Nullable FabricException cause) {
        return new FabricException(this + " failed: " + (cause == null ? "" : cause.getMessage()), cause);
    }

    FabricException leftEarly() {
        return new FabricException(this + " closed its group before it had done this collective");
    }

    FabricException disagrees() {
        return new FabricException("the ranks disagree: " + this + " called another collective than a peer did,"
                + " or gave it another length, root, operation, type or byte order");
    }

    @Override
    public String toString() {
        return "rank " + rank + " (" + peer.address() + ")";
    }
}
