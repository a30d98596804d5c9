package dev.weft.collectives;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.EnumMap;
import java.util.Map;

/**
 * Combines vectors element by element, with the atomics' arithmetic. Long sums of wide types pass through small arrays,
 * whose loops the JIT turns into vector instructions whatever kind the buffers are.
 */
final class Reductions {
    private static final int BATCH = 512;
    private static final int MIN_BATCHED_BYTES = 256;

    private interface Sum {
        void add(ByteBuffer a, ByteBuffer b, ByteBuffer out);
    }

    private final Map<DataType, Sum> sums = new EnumMap<>(DataType.class);

    /** Sets {@code out} to {@code a} combined with {@code b}. It may be the very range of either. */
    void combine(Call call, ByteBuffer a, int aAt, ByteBuffer b, int bAt, ByteBuffer out, int outAt, int bytes) {
        AtomicOp op = call.op();
        DataType type = call.type();
        if (bytes >= MIN_BATCHED_BYTES && op == AtomicOp.SUM && type.bytes() >= Integer.BYTES) {
            sums.computeIfAbsent(type, Reductions::sum)
                    .add(range(a, aAt, bytes), range(b, bAt, bytes), range(out, outAt, bytes));
            return;
        }
        for (int i = 0; i < bytes; i += type.bytes()) {
            type.put(out, outAt + i, op.apply(type, type.get(a, aAt + i), type.get(b, bAt + i), 0));
        }
    }

    private static ByteBuffer range(ByteBuffer buffer, int at, int bytes) {
        return buffer.slice(at, bytes).order(buffer.order());
    }

    private static Sum sum(DataType type) {
        return switch (type) {
            case DOUBLE -> doubles();
            case FLOAT -> floats();
            case INT64, UINT64 -> longs();
            default -> ints();
        };
    }

    private static Sum doubles() {
        double[] x = new double[BATCH];
        double[] y = new double[BATCH];
        return (a, b, out) -> {
            DoubleBuffer first = a.asDoubleBuffer();
            DoubleBuffer second = b.asDoubleBuffer();
            for (DoubleBuffer sums = out.asDoubleBuffer(); sums.hasRemaining(); ) {
                int count = Math.min(BATCH, sums.remaining());
                first.get(x, 0, count);
                second.get(y, 0, count);
                for (int i = 0; i < count; i++) {
                    x[i] += y[i];
                }
                sums.put(x, 0, count);
            }
        };
    }

    private static Sum floats() {
        float[] x = new float[BATCH];
        float[] y = new float[BATCH];
        return (a, b, out) -> {
            FloatBuffer first = a.asFloatBuffer();
            FloatBuffer second = b.asFloatBuffer();
            for (FloatBuffer sums = out.asFloatBuffer(); sums.hasRemaining(); ) {
                int count = Math.min(BATCH, sums.remaining());
                first.get(x, 0, count);
                second.get(y, 0, count);
                for (int i = 0; i < count; i++) {
                    x[i] += y[i];
                }
                sums.put(x, 0, count);
            }
        };
    }

    private static Sum longs() {
        long[] x = new long[BATCH];
        long[] y = new long[BATCH];
        return (a, b, out) -> {
            LongBuffer first = a.asLongBuffer();
            LongBuffer second = b.asLongBuffer();
            for (LongBuffer sums = out.asLongBuffer(); sums.hasRemaining(); ) {
                int count = Math.min(BATCH, sums.remaining());
                first.get(x, 0, count);
                second.get(y, 0, count);
                for (int i = 0; i < count; i++) {
                    x[i] += y[i];
                }
                sums.put(x, 0, count);
            }
        };
    }

    private static Sum ints() {
        int[] x = new int[BATCH];
        int[] y = new int[BATCH];
        return (a, b, out) -> {
            IntBuffer first = a.asIntBuffer();
            IntBuffer second = b.asIntBuffer();
            for (IntBuffer sums = out.asIntBuffer(); sums.hasRemaining(); ) {
                int count = Math.min(BATCH, sums.remaining());
                first.get(x, 0, count);
                second.get(y, 0, count);
                for (int i = 0; i < count; i++) {
                    x[i] += y[i];
                }
                sums.put(x, 0, count);
            }
        };
    }
}
