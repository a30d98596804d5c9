package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.DataType;
import dev.weft.Status;
import dev.weft.kit.memory.AtomicMemory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An atomic's values at its initiator. They are staged little-endian, operands and then comparands, and the earlier
 * elements come back over the operands.
 */
final class AtomicValues {
    private AtomicValues() {}

    static void stage(Operations operations, Op op, @Nullable ByteBuffer operands, @Nullable ByteBuffer comparands) {
        ByteBuffer values = reserve(operations, op);
        DataType type = op.detail().dataType;
        if (operands != null) {
            AtomicMemory.copyElements(operands, operands.position(), values, 0, op.length, type);
        }
        if (comparands != null) {
            AtomicMemory.copyElements(comparands, comparands.position(), values, op.length, op.length, type);
        }
    }

    static void stageShortcut(Operations operations, Op op, long operand, long comparand) {
        op.detail().isShortcut = true;
        reserve(operations, op).putLong(0, operand).putLong(Long.BYTES, comparand);
    }

    private static ByteBuffer reserve(Operations operations, Op op) {
        ByteBuffer values = operations.stage(op, 2 * op.length);
        op.cursor().set(values, 0, AtomicMemory.inputBytes(op.detail().atomicOp, op.length));
        return values;
    }

    /** Returns the status to end with. */
    static Status handOverResults(Op op) {
        Op.Detail detail = op.detail();
        ByteBuffer values = requireNonNull(detail.staging);
        if (detail.isShortcut) {
            op.data = values.getLong(0);
        } else if (op.buffer != null) {
            try {
                AtomicMemory.copyElements(values, 0, op.buffer, op.offset, op.length, detail.dataType);
            } catch (IllegalStateException | WrongThreadException arenaIsOutOfReach) {
                return Status.BAD_BUFFER;
            }
        }
        return Status.OK;
    }
}
