package dev.weft;

import java.nio.ByteBuffer;

/** The types of the elements that atomics work on. */
public enum DataType {
    /** Signed, 8 bits. */
    INT8(1),
    /** Unsigned, 8 bits. */
    UINT8(1),
    /** Signed, 16 bits. */
    INT16(2),
    /** Unsigned, 16 bits. */
    UINT16(2),
    /** Signed, 32 bits. */
    INT32(4),
    /** Unsigned, 32 bits. */
    UINT32(4),
    /** Signed, 64 bits. */
    INT64(8),
    /** Unsigned, 64 bits. */
    UINT64(8),
    /** IEEE 754 single precision. */
    FLOAT(4),
    /** IEEE 754 double precision. */
    DOUBLE(8);

    private final int bytes;

    DataType(int bytes) {
        this.bytes = bytes;
    }

    /** The size of one element. */
    public int bytes() {
        return bytes;
    }

    /** Whether it is {@link #FLOAT} or {@link #DOUBLE}. */
    public boolean isFloatingPoint() {
        return this == FLOAT || this == DOUBLE;
    }

    /** The bits of the element at this index, in the buffer's byte order, extended with zeros. */
    public long get(ByteBuffer buffer, int index) {
        return switch (bytes) {
            case 1 -> Byte.toUnsignedLong(buffer.get(index));
            case 2 -> buffer.getChar(index);
            case 4 -> Integer.toUnsignedLong(buffer.getInt(index));
            default -> buffer.getLong(index);
        };
    }

    /** Stores the low bits as the element at this index, in the buffer's byte order. */
    public void put(ByteBuffer buffer, int index, long bits) {
        switch (bytes) {
            case 1 -> buffer.put(index, (byte) bits);
            case 2 -> buffer.putChar(index, (char) bits);
            case 4 -> buffer.putInt(index, (int) bits);
            default -> buffer.putLong(index, bits);
        }
    }
}
