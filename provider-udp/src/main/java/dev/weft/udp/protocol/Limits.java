package dev.weft.udp.protocol;

/**
 * What the connections of one socket keep to.
 *
 * @param windowBytes the most that each direction of a connection buffers; at least {@link #MIN_WINDOW_BYTES}
 * @param timeoutNs how long a peer may be silent, counting only time in which this side ran
 */
public record Limits(int windowBytes, long timeoutNs) {
    /** The window that a sender assumes until it hears the real one. */
    public static final int MIN_WINDOW_BYTES = 128 * 1024;

    /** The datagram that connections start with, since nearly every path carries it (RFC 8899's BASE_PLPMTU). */
    public static final int BASE_DATAGRAM_BYTES = 1200;

    /** The deadline of something that is not due. */
    static final long NEVER = Long.MAX_VALUE;
}
