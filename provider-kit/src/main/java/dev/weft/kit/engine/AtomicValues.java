package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.DataType;
import dev.weft.kit.memory.AtomicMemory;
import dev.weft.kit.memory.Windows;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An atomic's values at its initiator. They are staged little-endian, operands and then comparands, and the earlier
 * elements come back over the operands. A 64-bit shortcut keeps them in its record until it has to be framed.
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

    static void stageShortcut(Operations operations, Op op) {
        reserve(operations, op).putLong(0, op.detail().value).putLong(Long.BYTES, op.detail().comparand);
    }

    private static ByteBuffer reserve(Operations operations, Op op) {
        ByteBuffer values = operations.stage(op, 2 * op.length);
        op.cursor.set(values, 0, AtomicMemory.inputBytes(op.detail().atomicOp, op.length));
        return values;
    }

    /** Does the atomic on memory that this process has mapped. */
    static void apply(Op op, Windows memory, long offset) {
        Op.Detail detail = op.detail();
        if (detail.staging == null) {
            detail.value = AtomicMemory.apply(
                    memory.window(offset),
                    memory.index(offset),
                    detail.atomicOp,
                    DataType.INT64,
                    detail.value,
                    detail.comparand);
        } else {
            AtomicMemory.apply(memory, offset, op.length, detail.atomicOp, detail.dataType, detail.staging);
            handOverResults(op);
        }
    }

    static void handOverResults(Op op) {
        Op.Detail detail = op.detail();
        ByteBuffer values = requireNonNull(detail.staging);
        if (detail.isShortcut) {
            detail.value = values.getLong(0);
        } else if (detail.results != null) {
            AtomicMemory.copyElements(values, 0, detail.results, op.offset, op.length, detail.dataType);
        }
    }
}
