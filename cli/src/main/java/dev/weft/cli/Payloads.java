package dev.weft.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.function.IntFunction;

/**
 * The checked bytes of libfabric's {@code fi_pingpong}: byte i of message k is character (7k + i) mod 62 of the digits
 * and letters. Every message is a range of one buffer that never changes, so none has to be filled in.
 */
public final class Payloads {
    private static final String ALPHABET = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final int STRIDE = 7;
    private static final int PAGE_BYTES = 4096;

    private final ByteBuffer source;
    private final ByteBuffer expected;

    public Payloads(int maxMessageBytes) {
        this(maxMessageBytes, Payloads::pageAligned);
    }

    public Payloads(int maxMessageBytes, IntFunction<ByteBuffer> allocator) {
        source = allocator.apply(maxMessageBytes + ALPHABET.length());
        source.put(0, ALPHABET.getBytes(US_ASCII));
        for (long filled = ALPHABET.length(); filled < source.capacity(); filled *= 2) {
            source.put((int) filled, source, 0, (int) Math.min(filled, source.capacity() - filled));
        }
        expected = source.duplicate();
    }

    /** A direct buffer of zeros that starts on a page. */
    public static ByteBuffer pageAligned(int bytes) {
        try {
            ByteBuffer whole = ByteBuffer.allocateDirect(bytes + PAGE_BYTES);
            return whole.slice(PAGE_BYTES - whole.alignmentOffset(0, PAGE_BYTES), bytes);
        } catch (OutOfMemoryError e) {
            throw new ToolException("no room for a buffer of " + bytes + " bytes: " + e.getMessage()
                    + "; raise the limit with JAVA_OPTS=-XX:MaxDirectMemorySize=...");
        }
    }

    /** The buffer that holds every message. */
    public ByteBuffer source() {
        return source;
    }

    /** Where a message starts in {@link #source()}. Messages count from 0. */
    public static int offset(long message) {
        return (int) (message * STRIDE % ALPHABET.length());
    }

    /**
     * Compares a range with a message, and moves the position and limit of {@code view} to do so.
     *
     * @throws ToolException if they differ
     */
    public void check(long message, ByteBuffer view, int start, int length) {
        int from = offset(message);
        int wrong = expected.limit(from + length)
                .position(from)
                .mismatch(view.limit(start + length).position(start));
        if (wrong >= 0) {
            throw new ToolException(
                    ToolException.BAD_DATA,
                    "the data is wrong. Error at iteration=" + (message + 1) + " size=" + length + " byte=" + wrong);
        }
    }
}
