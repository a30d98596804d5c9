package dev.weft.udp;

import java.util.Locale;

/** The ways to drive a socket: the values of {@link UdpProvider#IO}. */
public enum UdpIo {
    /** {@link #NATIVE} where it works, and else {@link #NIO}. */
    AUTO,
    /** Linux's batched calls. */
    NATIVE,
    /** Java's own calls, one for each datagram. */
    NIO;

    static UdpIo parse(String text) {
        try {
            return valueOf(text.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("expected auto, native or nio", e);
        }
    }
}
