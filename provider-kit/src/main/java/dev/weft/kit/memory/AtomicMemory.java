package dev.weft.kit.memory;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Atomics on a region, by the processor's own instructions. So they hold against the owner's, and against those of other
 * processes that map it. Elements of 8 and 16 bits go through the enclosing 32-bit word.
 */
public final class AtomicMemory {
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private AtomicMemory() {}

    /** The bytes of operands and comparands that go with elements of this length. */
    public static int inputBytes(AtomicOp op, int length) {
        return op == AtomicOp.READ ? 0 : op.compares() ? 2 * length : length;
    }

    /** Whether the elements of a range that the memory contains can be changed atomically. */
    public static boolean isAligned(Windows memory, long offset, int length, DataType type) {
        ByteBuffer window = memory.window(offset);
        if (!window.isDirect() || window.alignmentOffset(memory.index(offset), type.bytes()) != 0) {
            return false;
        }
        if (length == 0 || type.bytes() >= Integer.BYTES) {
            return true;
        }
        long last = offset + length - 1;
        ByteBuffer lastWindow = memory.window(last);
        return wordIndex(window, memory.index(offset)) >= 0
                && wordIndex(lastWindow, memory.index(last)) <= lastWindow.capacity() - Integer.BYTES;
    }

    /** Applies the operands and comparands in {@code values}, and overwrites the operands with the earlier elements. */
    public static void apply(Windows memory, long offset, int length, AtomicOp op, DataType type, ByteBuffer values) {
        int size = type.bytes();
        for (int at = 0; at < length; at += size) {
            long operand = type.get(values, at);
            long comparand = op.compares() ? type.get(values, length + at) : 0;
            type.put(
                    values,
                    at,
                    apply(memory.window(offset + at), memory.index(offset + at), op, type, operand, comparand));
        }
    }

    /** Applies an operation to one element, and returns its earlier bits. */
    public static long apply(ByteBuffer window, int index, AtomicOp op, DataType type, long operand, long comparand) {
        boolean swapped = window.order() == ByteOrder.BIG_ENDIAN;
        int size = type.bytes();
        if (op == AtomicOp.SUM && type == DataType.INT64 && !swapped) {
            return (long) LONGS.getAndAdd(window, index, operand);
        }
        boolean wide = size == Long.BYTES;
        int word = wide ? index : wordIndex(window, index);
        int shift = 8 * (index - word);
        long mask = -1L >>> (Long.SIZE - 8 * size);
        while (true) {
            long before = wide ? (long) LONGS.getVolatile(window, word) : (int) INTS.getVolatile(window, word);
            long element = reverseIf(swapped, before >>> shift & mask, size);
            long changed = op.apply(type, element, operand, comparand) & mask;
            long after = (before & ~(mask << shift)) | reverseIf(swapped, changed, size) << shift;
            if (changed == element
                    || (wide
                            ? LONGS.compareAndSet(window, word, before, after)
                            : INTS.compareAndSet(window, word, (int) before, (int) after))) {
                return element;
            }
        }
    }

    /** Copies elements between buffers, each in its own byte order. */
    public static void copyElements(
            ByteBuffer from, int fromOffset, ByteBuffer to, int toOffset, int length, DataType type) {
        if (from.order() == to.order()) {
            Cursor.copy(from, fromOffset, to, toOffset, length);
            return;
        }
        ByteBuffer whole =
                to.limit() - length < toOffset ? to.duplicate().clear().order(to.order()) : to;
        for (int at = 0; at < length; at += type.bytes()) {
            type.put(whole, toOffset + at, type.get(from, fromOffset + at));
        }
    }

    private static int wordIndex(ByteBuffer window, int index) {
        return index - window.alignmentOffset(index, Integer.BYTES);
    }

    private static long reverseIf(boolean swapped, long bits, int size) {
        return swapped ? Long.reverseBytes(bits) >>> (Long.SIZE - 8 * size) : bits;
    }
}
