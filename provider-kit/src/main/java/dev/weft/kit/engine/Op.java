package dev.weft.kit.engine;

import dev.weft.AtomicOp;
import dev.weft.Completion;
import dev.weft.DataType;
import dev.weft.FabricException;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Status;
import dev.weft.kit.match.PostedReceives;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Frame;
import dev.weft.kit.wire.Ranges;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The record of one operation, from its post until its completion is read. It is also that completion's view. Pooled. */
final class Op extends PostedReceives.Entry<Op> implements Completion {
    /** Where an unfinished operation waits. */
    interface Holder {
        /** Whether nothing of the operation has happened yet. */
        boolean canCancel(Op op);

        /** Lets go of the operation and its buffers, and ends it. */
        void abort(Op op, Status status, @Nullable FabricException cause);
    }

    final Cursor cursor = new Cursor();

    @Nullable
    Holder holder;

    /** Null for the engine's own frames, which have no completion. */
    @Nullable
    Account account;

    long sequence;
    Operation operation = Operation.SEND;
    Options options = Options.NONE;

    @Nullable
    Object context;

    @Nullable
    RemotePeer peer;

    /** The buffer or buffers as the user gave them, by which a closing region finds the operation. */
    @Nullable
    Object userMemory;

    Status status = Status.OK;
    int flags;
    int length;
    int messageLength;
    int offset;
    long tag;
    long data;

    /** All that a plain send or receive does without. It is made on first need, and then stays with the record. */
    private @Nullable Detail detail;

    boolean hasDetail;

    /** The part of a record that only queued, failed, one-sided and multi-receive operations use. */
    static final class Detail {
        final Ranges ranges = new Ranges();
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

        @Nullable
        ByteBuffer results;

        /** For the 64-bit shortcuts: the operand, and then the earlier value. */
        long value;

        long comparand;
        boolean isShortcut;

        /** For a completion that a peer caused: the loan whose credit it keeps until it is read. */
        @Nullable
        Loan loan;

        @Nullable
        Op multiReceive;

        int minFreeBytes;
        int openMessages;

        private void clear() {
            ranges.clear();
            id = 0;
            value = 0;
            started = false;
            holdsCredit = false;
            isShortcut = false;
            cause = null;
            results = null;
            loan = null;
            multiReceive = null;
        }
    }

    Detail detail() {
        if (detail == null) {
            detail = new Detail();
        }
        hasDetail = true;
        return detail;
    }

    void setBuffer(ByteBuffer buffer, int start, int bytes) {
        cursor.set(buffer, start, bytes);
        userMemory = buffer;
        offset = start;
        length = bytes;
    }

    void setBuffers(ByteBuffer[] buffers) {
        cursor.set(Cursor.slices(buffers));
        userMemory = buffers.clone();
        length = cursor.remaining();
    }

    /** Makes this receive that of a message, which its buffer may be too short for. */
    void match(RemotePeer source, int messageFlags, long messageTag, long messageData, int messageBytes) {
        peer = source;
        flags = messageFlags;
        tag = messageTag;
        data = messageData;
        messageLength = messageBytes;
        length = Math.min(length, messageBytes);
    }

    Status receivedStatus() {
        return messageLength > length ? Status.TRUNCATED : Status.OK;
    }

    boolean uses(Set<ByteBuffer> buffers) {
        return userMemory instanceof ByteBuffer[] several
                ? Arrays.stream(several).anyMatch(buffers::contains)
                : userMemory instanceof ByteBuffer one && buffers.contains(one);
    }

    void clear() {
        account = null;
        context = null;
        peer = null;
        if (userMemory != null || hasDetail) {
            userMemory = null;
            cursor.clear();
        }
        if (hasDetail) {
            detail().clear();
            hasDetail = false;
            options = Options.NONE;
            status = Status.OK;
        }
        flags = 0;
        length = 0;
        messageLength = 0;
        offset = 0;
        tag = 0;
        data = 0;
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
                : new FabricException(status.description() + sizes + (peer == null ? "" : " (" + peer + ")"));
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
        return hasDetail && status == Status.OK ? detail().value : 0;
    }

    @Override
    public @Nullable Peer peer() {
        return operation == Operation.MULTI_RECEIVE ? null : peer;
    }

    @Override
    public String toString() {
        return operation + " " + status + ", " + length + " bytes, tag " + tag + ", peer " + peer + ", context "
                + context;
    }
}
