package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.AtomicOp;
import dev.weft.Completion;
import dev.weft.DataType;
import dev.weft.FabricException;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Status;
import dev.weft.kit.link.Rdma;
import dev.weft.kit.match.PostedReceives;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Frame;
import dev.weft.kit.wire.Ranges;
import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The record of one operation, from its post until its completion is read. It is also that completion's view. Pooled.
 *
 * <p>Storing a reference costs a collector's barrier, which is most of what a small message costs. So references that
 * tend to be the same from one use to the next stay in a spare record, and are stored only when they differ.
 */
final class Op extends PostedReceives.Entry<Op> implements Completion {
    /** Where an unfinished operation waits. */
    interface Holder {
        /** Whether nothing of the operation has happened yet. */
        boolean canCancel(Op op);

        /** Lets go of the operation and its buffers, and ends it. */
        void abort(Op op, Status status, @Nullable FabricException cause);
    }

    /** Its place among the domain's records. Queues link by it, since storing a number costs no barrier. */
    final int number;

    /** The next record in a completion queue, or among the spares. */
    int nextNumber;

    private @Nullable Holder lastHolder;
    private boolean held;

    /** Whether a {@link ReceiveLine} keeps the record between uses, and if so whether it is in one. */
    boolean hasPlace;

    boolean isInUse;

    /** Null for the engine's own frames, which have no completion. */
    @Nullable
    Account account;

    Operation operation = Operation.SEND;
    Options options = Options.NONE;

    @Nullable
    Object context;

    /** The target, or the only source that a receive takes. */
    @Nullable
    RemotePeer peer;

    private @Nullable RemotePeer lastOtherEnd;
    private boolean hasMet;

    /** The one buffer that the user gave. */
    @Nullable
    ByteBuffer buffer;

    Status status = Status.OK;
    int flags;
    int length;
    int messageLength;
    int offset;
    long tag;

    /** The remote data. For a 64-bit atomic shortcut, its operand and then the earlier value. */
    long data;

    /** All that a plain send or receive does without. It is made on first need, and then stays with the record. */
    private @Nullable Detail detail;

    boolean hasDetail;

    /** The part of a record that only operations that queue, fail or move in pieces use. */
    static final class Detail {
        final Ranges ranges = new Ranges();
        private final Cursor cursor = new Cursor();
        private boolean cursorIsSet;

        Frame.Kind kind = Frame.Kind.MESSAGE;
        long id;
        boolean started;
        boolean holdsCredit;

        @Nullable
        FabricException cause;

        @Nullable
        ByteBuffer staging;

        AtomicOp atomicOp = AtomicOp.READ;
        DataType dataType = DataType.INT64;
        boolean isShortcut;

        /** For a completion that a peer caused: the loan whose credit it keeps until it is read. */
        @Nullable
        Loan loan;

        @Nullable
        Op multiReceive;

        int minFreeBytes;
        int openMessages;

        /** Whether a {@link Bypass} has had the operation, and whether it still has. */
        boolean bypassed;

        boolean isAway;

        /** This end's buffer, while the peer may move the bytes by RDMA. */
        Rdma.@Nullable Opening opening;

        // While this end moves them, as {@link RdmaTransfers} counts.
        long remoteKey;
        long remoteAddress;
        long endsAtByte;
        int startedBytes;

        /** The bytes of a message that were in the peer's buffer before its first body frame. */
        int placedBytes;

        private void clear() {
            ranges.clear();
            cursor.clear();
            cursorIsSet = false;
            id = 0;
            started = false;
            holdsCredit = false;
            bypassed = false;
            placedBytes = 0;
            isShortcut = false;
            cause = null;
            loan = null;
            multiReceive = null;
        }
    }

    Op(int number) {
        this.number = number;
    }

    Detail detail() {
        if (detail == null) {
            detail = new Detail();
        }
        hasDetail = true;
        return detail;
    }

    /** The place in the operation's bytes, which starts at the user's range. */
    Cursor cursor() {
        Detail more = detail();
        if (!more.cursorIsSet && buffer != null) {
            more.cursor.set(buffer, offset, length);
        }
        more.cursorIsSet = true;
        return more.cursor;
    }

    @SuppressWarnings("ReferenceEquality") // it only saves a store
    void hold(Holder holder) {
        if (lastHolder != holder) {
            lastHolder = holder;
        }
        held = true;
    }

    void letGo() {
        held = false;
    }

    /** Null once the operation has ended. */
    @Nullable
    Holder holder() {
        return held ? lastHolder : null;
    }

    void start(@Nullable Account newAccount, Operation newOperation, @Nullable Object newContext, long newSequence) {
        if (account != newAccount) {
            account = newAccount;
        }
        if (operation != newOperation) {
            operation = newOperation;
        }
        if (newContext != null) {
            context = newContext;
        }
        sequence = newSequence;
    }

    void setBuffer(ByteBuffer newBuffer, int start, int bytes) {
        buffer = newBuffer;
        offset = start;
        length = bytes;
    }

    void setBuffers(ByteBuffer[] buffers) {
        Cursor run = cursor();
        for (ByteBuffer each : buffers) {
            run.append(each, each.position(), each.remaining());
        }
        length = run.remaining();
    }

    /** Turns to a copy of the bytes, so that a closing region no longer concerns the operation. */
    void replaceBuffers(ByteBuffer copy) {
        cursor().set(copy, 0, length);
        buffer = null;
    }

    /** Notes the peer that the completion names. */
    void meet(RemotePeer otherEnd) {
        if (lastOtherEnd != otherEnd) {
            lastOtherEnd = otherEnd;
        }
        hasMet = true;
    }

    /** Makes this receive that of a message, which its buffer may be too short for. */
    void match(RemotePeer source, int messageFlags, long messageTag, long messageData, int messageBytes) {
        meet(source);
        flags = messageFlags;
        tag = messageTag;
        data = messageData;
        messageLength = messageBytes;
        length = Math.min(length, messageBytes);
    }

    /** As {@link #match}, for a receive that is long enough and that ends with it. */
    void matchWhole(RemotePeer source, int messageFlags, long messageTag, long messageData, int messageBytes) {
        meet(source);
        held = false;
        data = messageData;
        flags = messageFlags;
        tag = messageTag;
        messageLength = messageBytes;
        length = messageBytes;
    }

    /** Copies the whole of the message that this receive matched, and returns the status to end with. */
    Status fill(ByteBuffer from, int fromOffset) {
        try {
            if (hasDetail) {
                cursor().fill(from, fromOffset, length);
            } else {
                Cursor.copy(from, fromOffset, requireNonNull(buffer), offset, length);
            }
            return receivedStatus();
        } catch (IllegalStateException | WrongThreadException arenaIsOutOfReach) {
            return Status.BAD_BUFFER;
        }
    }

    @Nullable
    RemotePeer otherEnd() {
        return hasMet ? lastOtherEnd : peer;
    }

    /** The cause for a failure that concerns this operation alone. An inject gets none, and so an event of its own. */
    @Nullable
    FabricException ownCause(FabricException cause) {
        return options.has(Options.INJECT) ? null : cause;
    }

    Status receivedStatus() {
        return messageLength > length ? Status.TRUNCATED : Status.OK;
    }

    boolean uses(Set<ByteBuffer> views) {
        return views.contains(buffer) || (hasDetail && detail().cursor.hasPieceIn(views));
    }

    /** Lets go of all that is the user's. */
    void clear() {
        if (context != null) {
            context = null;
        }
        if (peer != null) {
            peer = null;
        }
        isInUse = false;
        hasMet = false;
        buffer = null;
        flags = 0;
        length = 0;
        messageLength = 0;
        offset = 0;
        tag = 0;
        data = 0;
        if (hasDetail) {
            detail().clear();
            hasDetail = false;
            options = Options.NONE;
            status = Status.OK;
        }
    }

    /** Lets a spare record go of the engine's objects too. */
    void scrub() {
        account = null;
        lastHolder = null;
        lastOtherEnd = null;
    }

    @Override
    public @Nullable Object context() {
        return context;
    }

    @Override
    public Operation operation() {
        return operation;
    }

    @Override
    public Status status() {
        return status;
    }

    @Override
    public @Nullable FabricException cause() {
        if (status == Status.OK) {
            return null;
        }
        FabricException known = detail().cause;
        String sizes = status == Status.TRUNCATED ? ": " + messageLength + " bytes into " + length : "";
        return known != null
                ? known
                : new FabricException(status.description() + sizes + (peer() == null ? "" : " (" + peer() + ")"));
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public int messageLength() {
        return operation == Operation.RECEIVE ? messageLength : length;
    }

    @Override
    public int offset() {
        return offset;
    }

    @Override
    public long tag() {
        return tag;
    }

    @Override
    public boolean hasData() {
        return (flags & Frame.DATA) != 0 && (operation == Operation.RECEIVE || operation == Operation.REMOTE_WRITE);
    }

    @Override
    public long data() {
        return hasData() ? data : 0;
    }

    @Override
    public long value() {
        return operation == Operation.ATOMIC && status == Status.OK ? data : 0;
    }

    @Override
    public @Nullable Peer peer() {
        return operation == Operation.MULTI_RECEIVE ? null : otherEnd();
    }

    @Override
    public String toString() {
        return operation + " " + status + ", " + length + " bytes, tag " + tag + ", peer " + peer() + ", context "
                + context;
    }
}
