package dev.weft;

/** What each atomic operation makes of an element. Values are the elements' bits, extended with zeros. */
final class AtomicArithmetic {
    private static final int UNORDERED = 2;

    private AtomicArithmetic() {}

    /** The new bits. Those above the type's width are arbitrary. */
    static long apply(AtomicOp op, DataType type, long element, long operand, long comparand) {
        return switch (op) {
            case MIN -> order(type, operand, element) == -1 ? operand : element;
            case MAX -> order(type, operand, element) == 1 ? operand : element;
            case SUM ->
                type.isFloatingPoint() ? bits(type, real(type, element) + real(type, operand)) : element + operand;
            case PRODUCT ->
                type.isFloatingPoint() ? bits(type, real(type, element) * real(type, operand)) : element * operand;
            case LOGICAL_OR -> truth(type, isTrue(type, element) || isTrue(type, operand));
            case LOGICAL_AND -> truth(type, isTrue(type, element) && isTrue(type, operand));
            case LOGICAL_XOR -> truth(type, isTrue(type, element) != isTrue(type, operand));
            case BITWISE_OR -> element | operand;
            case BITWISE_AND -> element & operand;
            case BITWISE_XOR -> element ^ operand;
            case READ -> element;
            case WRITE -> operand;
            case MASKED_SWAP -> (operand & comparand) | (element & ~comparand);
            default -> swaps(op, order(type, comparand, element)) ? operand : element;
        };
    }

    private static boolean swaps(AtomicOp op, int order) {
        return switch (op) {
            case SWAP_IF_EQUAL -> order == 0;
            case SWAP_IF_NOT_EQUAL -> order != 0;
            case SWAP_IF_LESS_OR_EQUAL -> order <= 0;
            case SWAP_IF_LESS -> order < 0;
            case SWAP_IF_GREATER_OR_EQUAL -> order == 0 || order == 1;
            case SWAP_IF_GREATER -> order == 1;
            default -> throw new IllegalArgumentException(op + " does not compare");
        };
    }

    /** -1, 0 or 1 as C compares: a NaN is {@link #UNORDERED}, and the two zeros are equal. */
    private static int order(DataType type, long a, long b) {
        int unusedBits = Long.SIZE - 8 * type.bytes();
        return switch (type) {
            case INT8, INT16, INT32, INT64 -> Integer.signum(Long.compare(a << unusedBits, b << unusedBits));
            case UINT8, UINT16, UINT32, UINT64 -> Integer.signum(Long.compareUnsigned(a, b));
            case FLOAT, DOUBLE -> {
                double x = real(type, a);
                double y = real(type, b);
                yield x < y ? -1 : x > y ? 1 : x == y ? 0 : UNORDERED;
            }
        };
    }

    private static boolean isTrue(DataType type, long bits) {
        return order(type, bits, 0) != 0;
    }

    private static long truth(DataType type, boolean value) {
        int number = value ? 1 : 0;
        return type.isFloatingPoint() ? bits(type, number) : number;
    }

    // A double is wide enough that a sum or product of floats, rounded twice, is still the float result.
    private static double real(DataType type, long bits) {
        return type == DataType.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    private static long bits(DataType type, double value) {
        return type == DataType.FLOAT ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }
}
