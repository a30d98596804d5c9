package dev.weft.examples.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the table: a checksum, the lengths of key and value, and their bytes. A read is not atomic against a put,
 * so it may bring parts of two entries; the checksum tells.
 */
record Slot(String key, String value) {
    static final int BYTES = 1024;

    private static final int KEY_LENGTH_AT = 4;
    private static final int VALUE_LENGTH_AT = 6;
    private static final int HEADER_BYTES = 8;

    /** Where the given attempt looks for a key. Keys never move or go, so the first empty slot ends a search. */
    static long offset(String key, long attempt, long tableBytes) {
        return Math.floorMod(key.hashCode() + attempt, tableBytes / BYTES) * BYTES;
    }

    static boolean isEmpty(ByteBuffer bytes) {
        return bytes.getChar(KEY_LENGTH_AT) == 0;
    }

    /** The entry at the start of the buffer; null if there is none, or it is torn. */
    static @Nullable Slot decode(ByteBuffer buffer) {
        ByteBuffer bytes = buffer.duplicate().order(ByteOrder.BIG_ENDIAN);
        if (bytes.limit() < HEADER_BYTES) {
            return null;
        }
        int keyLength = bytes.getChar(KEY_LENGTH_AT);
        int valueLength = bytes.getChar(VALUE_LENGTH_AT);
        int end = HEADER_BYTES + keyLength + valueLength;
        if (keyLength == 0 || end > bytes.limit() || bytes.getInt(0) != checksum(bytes, end)) {
            return null;
        }
        return new Slot(
                UTF_8.decode(bytes.slice(HEADER_BYTES, keyLength)).toString(),
                UTF_8.decode(bytes.slice(end - valueLength, valueLength)).toString());
    }

    ByteBuffer encode() {
        byte[] keyBytes = key.getBytes(UTF_8);
        byte[] valueBytes = value.getBytes(UTF_8);
        int end = HEADER_BYTES + keyBytes.length + valueBytes.length;
        if (key.isEmpty() || end > BYTES) {
            throw new IllegalArgumentException(
                    "a key cannot be empty, and with its value can have at most " + (BYTES - HEADER_BYTES) + " bytes");
        }
        ByteBuffer bytes = ByteBuffer.allocate(end)
                .putChar(KEY_LENGTH_AT, (char) keyBytes.length)
                .putChar(VALUE_LENGTH_AT, (char) valueBytes.length)
                .put(HEADER_BYTES, keyBytes)
                .put(HEADER_BYTES + keyBytes.length, valueBytes);
        return bytes.putInt(0, checksum(bytes, end));
    }

    private static int checksum(ByteBuffer bytes, int end) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.slice(KEY_LENGTH_AT, end - KEY_LENGTH_AT));
        return (int) crc.getValue();
    }
}
