package dev.weft.tests;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import java.nio.ByteBuffer;
import java.util.Random;

/** What each {@link AtomicOp} means, written plainly and apart from any provider. Elements are raw bits in a long. */
final class AtomicModel {
    private static final double[] REALS = {0.0, -0.0, 1, -1.5, 3e38, Double.NEGATIVE_INFINITY, Double.NaN};

    private AtomicModel() {}

    /** An element that is often at an edge of its type, and often equal to another. */
    static long sample(DataType type, Random random) {
        if (type.isFloatingPoint()) {
            return bits(type, REALS[random.nextInt(REALS.length)]);
        }
        long top = 1L << (8 * type.bytes() - 1);
        long[] integers = {0, 1, -1, top, top - 1, random.nextLong()};
        return integers[random.nextInt(integers.length)] & mask(type);
    }

    static long apply(AtomicOp op, DataType type, long e, long o, long c) {
        boolean real = type.isFloatingPoint();
        long one = real ? bits(type, 1) : 1;
        boolean eSet = !equal(type, e, 0);
        boolean oSet = !equal(type, o, 0);
        return mask(type)
                & switch (op) {
                    case MIN -> less(type, o, e) ? o : e;
                    case MAX -> less(type, e, o) ? o : e;
                    case SUM -> real ? bits(type, real(type, e) + real(type, o)) : e + o;
                    case PRODUCT -> real ? bits(type, real(type, e) * real(type, o)) : e * o;
                    case LOGICAL_OR -> eSet || oSet ? one : 0;
                    case LOGICAL_AND -> eSet && oSet ? one : 0;
                    case LOGICAL_XOR -> eSet != oSet ? one : 0;
                    case BITWISE_OR -> e | o;
                    case BITWISE_AND -> e & o;
                    case BITWISE_XOR -> e ^ o;
                    case READ -> e;
                    case WRITE -> o;
                    case SWAP_IF_EQUAL -> equal(type, c, e) ? o : e;
                    case SWAP_IF_NOT_EQUAL -> equal(type, c, e) ? e : o;
                    case SWAP_IF_LESS_OR_EQUAL -> less(type, c, e) || equal(type, c, e) ? o : e;
                    case SWAP_IF_LESS -> less(type, c, e) ? o : e;
                    case SWAP_IF_GREATER_OR_EQUAL -> less(type, e, c) || equal(type, c, e) ? o : e;
                    case SWAP_IF_GREATER -> less(type, e, c) ? o : e;
                    case MASKED_SWAP -> (o & c) | (e & ~c);
                };
    }

    /** Reads an element. Every NaN reads as the same bits, since processors differ in which they produce. */
    static long get(ByteBuffer buffer, DataType type, int index) {
        int at = index * type.bytes();
        long raw = mask(type)
                & switch (type.bytes()) {
                    case 1 -> buffer.get(at);
                    case 2 -> buffer.getShort(at);
                    case 4 -> buffer.getInt(at);
                    default -> buffer.getLong(at);
                };
        return type.isFloatingPoint() ? bits(type, real(type, raw)) : raw;
    }

    static void put(ByteBuffer buffer, DataType type, int index, long element) {
        int at = index * type.bytes();
        switch (type.bytes()) {
            case 1 -> buffer.put(at, (byte) element);
            case 2 -> buffer.putShort(at, (short) element);
            case 4 -> buffer.putInt(at, (int) element);
            default -> buffer.putLong(at, element);
        }
    }

    private static boolean less(DataType type, long a, long b) {
        int spare = 64 - 8 * type.bytes();
        return switch (type) {
            case FLOAT, DOUBLE -> real(type, a) < real(type, b);
            case INT8, INT16, INT32, INT64 -> a << spare < b << spare;
            case UINT8, UINT16, UINT32, UINT64 -> Long.compareUnsigned(a, b) < 0;
        };
    }

    private static boolean equal(DataType type, long a, long b) {
        return type.isFloatingPoint() ? real(type, a) == real(type, b) : a == b;
    }

    private static double real(DataType type, long bits) {
        return type == DataType.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    private static long bits(DataType type, double value) {
        return type == DataType.FLOAT
                ? Float.floatToIntBits((float) value) & mask(type)
                : Double.doubleToLongBits(value);
    }

    private static long mask(DataType type) {
        return -1L >>> (64 - 8 * type.bytes());
    }
}
