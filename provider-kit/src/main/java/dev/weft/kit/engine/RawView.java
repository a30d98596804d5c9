package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.Operation;
import dev.weft.Status;
import dev.weft.kit.link.RawWork;
import dev.weft.kit.wire.Frame;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Shows a raw connection one operation's record after another, and says which it cannot be given. */
final class RawView implements RawWork {
    private @Nullable Op shown;

    static boolean serves(AtomicOp op, DataType type) {
        return (type == DataType.INT64 || type == DataType.UINT64)
                && (op == AtomicOp.SUM || op == AtomicOp.READ || op == AtomicOp.SWAP_IF_EQUAL);
    }

    /** What an outgoing operation fails with, alone, before it reaches the fabric; or OK. */
    static Status check(Op op) {
        Op.Detail detail = op.detail();
        if (op.operation != Operation.ATOMIC) {
            return detail.ranges.count() > 1 ? Status.UNSUPPORTED : Status.OK;
        }
        if (op.length != Long.BYTES || !serves(detail.atomicOp, detail.dataType)) {
            return Status.UNSUPPORTED;
        }
        return detail.ranges.offset(0) % Long.BYTES == 0 ? Status.OK : Status.MISALIGNED;
    }

    RawWork of(Op op) {
        shown = op;
        return this;
    }

    private Op op() {
        return requireNonNull(shown);
    }

    @Override
    public Kind kind() {
        return switch (op().operation) {
            case SEND -> Kind.SEND;
            case WRITE -> Kind.WRITE;
            case READ -> Kind.READ;
            case ATOMIC -> op().detail().atomicOp.compares() ? Kind.COMPARE_SWAP : Kind.FETCH_ADD;
            case FLUSH -> Kind.FLUSH;
            default -> Kind.RECEIVE;
        };
    }

    @Override
    public int length() {
        return op().length;
    }

    @Override
    public @Nullable ByteBuffer buffer() {
        return op().operation == Operation.ATOMIC ? null : op().buffer;
    }

    @Override
    public int offset() {
        return op().offset;
    }

    @Override
    public void copyTo(ByteBuffer target, int targetOffset) {
        op().cursor().drain(target, targetOffset, op().length);
    }

    @Override
    public boolean needsConfirmation() {
        return op().operation != Operation.SEND || Requests.confirmFlag(op().options) != 0;
    }

    @Override
    public boolean hasData() {
        return (op().flags & Frame.DATA) != 0;
    }

    @Override
    public long operand() {
        if (op().operation != Operation.ATOMIC) {
            return op().data;
        }
        return op().detail().atomicOp == AtomicOp.READ ? 0 : atomicValue(0);
    }

    @Override
    public long comparand() {
        return atomicValue(Long.BYTES);
    }

    private long atomicValue(int index) {
        return requireNonNull(op().detail().staging).getLong(index);
    }

    @Override
    public long key() {
        return op().detail().ranges.key(0);
    }

    @Override
    public long remoteAddress() {
        return op().detail().ranges.offset(0);
    }
}
