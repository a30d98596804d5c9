package dev.weft;

/** What an atomic does to each element {@code e}, given an operand {@code o} and a comparand {@code c}. */
public enum AtomicOp {
    /** {@code if (o < e) e = o}. */
    MIN,
    /** {@code if (o > e) e = o}. */
    MAX,
    /** {@code e += o}; integers wrap. */
    SUM,
    /** {@code e *= o}; integers wrap. */
    PRODUCT,
    /** 1 if either is not zero, else 0. */
    LOGICAL_OR,
    /** 1 if neither is zero, else 0. */
    LOGICAL_AND,
    /** 1 if just one is zero, else 0. */
    LOGICAL_XOR,
    /** {@code e |= o}, for integers. */
    BITWISE_OR,
    /** {@code e &= o}, for integers. */
    BITWISE_AND,
    /** {@code e ^= o}, for integers. */
    BITWISE_XOR,
    /** Leaves {@code e} as it is. */
    READ,
    /** {@code e = o}. */
    WRITE,
    /** {@code if (c == e) e = o}. */
    SWAP_IF_EQUAL,
    /** {@code if (c != e) e = o}. */
    SWAP_IF_NOT_EQUAL,
    /** {@code if (c <= e) e = o}. */
    SWAP_IF_LESS_OR_EQUAL,
    /** {@code if (c < e) e = o}. */
    SWAP_IF_LESS,
    /** {@code if (c >= e) e = o}. */
    SWAP_IF_GREATER_OR_EQUAL,
    /** {@code if (c > e) e = o}. */
    SWAP_IF_GREATER,
    /** {@code e = (o & c) | (e & ~c)}, for integers. */
    MASKED_SWAP;

    /** Whether it takes comparands, and so goes through {@link Atomics#compare}. */
    public boolean compares() {
        return compareTo(SWAP_IF_EQUAL) >= 0;
    }

    /** Whether it has a meaning for this type. */
    public boolean appliesTo(DataType type) {
        return !type.isFloatingPoint()
                || !(this == BITWISE_OR || this == BITWISE_AND || this == BITWISE_XOR || this == MASKED_SWAP);
    }

    /**
     * What it makes of one element. Values are bits as {@link DataType#get} gives them; in the result, those above the
     * type's width are arbitrary.
     */
    public long apply(DataType type, long element, long operand, long comparand) {
        return AtomicArithmetic.apply(this, type, element, operand, comparand);
    }
}
