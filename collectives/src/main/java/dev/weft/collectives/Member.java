package dev.weft.collectives;

import dev.weft.Completion;
import dev.weft.FabricException;
import dev.weft.Peer;
import dev.weft.Status;
import org.jspecify.annotations.Nullable;

/** Another rank, as this one knows it. It is the context of the transfers with that rank. */
final class Member {
    final int rank;
    final Peer peer;

    /** The signature of the message that the posted receive waits for. There is one at a time. */
    int expected;

    /** Whether it has closed its group. What it sent before is still to be had. */
    boolean left;

    @Nullable
    Mailbox mailbox;

    Member(int rank, Peer peer) {
        this.rank = rank;
        this.peer = peer;
    }

    FabricException failed(Completion done) {
        FabricException cause = done.cause();
        String what = done.status() == Status.EXPIRED ? " lost touch with a rank that was paused: " : " failed: ";
        return new FabricException(this + what + (cause == null ? "" : cause.getMessage()), cause);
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
