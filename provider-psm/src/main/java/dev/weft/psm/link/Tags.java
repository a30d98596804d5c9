package dev.weft.psm.link;

/**
 * A message's whole header is its 64-bit tag, so that a small frame stays within what the libraries send inline.
 *
 * <pre>large:1 kind:3 neighbour's credit:7 neighbour:19 channel:18 detail:16</pre>
 *
 * The detail is the port of an OPEN, and else the channel's credit and a sequence number, 8 bits each.
 */
final class Tags {
    /** The only bit that receives match on. */
    static final long LARGE = 1L << 63;

    /** Introduces a process. It has a payload, and takes no credit. */
    static final int HELLO = 0;

    /** Returns a neighbour's credit, and takes none. */
    static final int ACK = 1;

    static final int OPEN = 2;
    static final int DATA = 3;

    /** Returns a channel's credit. */
    static final int CREDIT = 4;

    /** Ends a channel at its sequence number. */
    static final int CLOSE = 5;

    /** Answers an OPEN of a port at which nothing listens. */
    static final int REFUSE = 6;

    static final int MAX_NEIGHBOUR = (1 << 19) - 1;
    static final int MAX_CHANNEL = (1 << 18) - 1;
    static final int MAX_SEQUENCE = 0xff;

    private Tags() {}

    static long of(int kind, int channel, int detail) {
        return (long) kind << 60 | (long) channel << 16 | detail;
    }

    static long addressed(long tag, int neighbour, int neighbourCredit) {
        return tag | (long) neighbourCredit << 53 | (long) neighbour << 34;
    }

    static int detail(int channelCredit, int sequence) {
        return channelCredit << 8 | (sequence & MAX_SEQUENCE);
    }

    static int kind(long tag) {
        return (int) (tag >>> 60) & 7;
    }

    static int neighbourCredit(long tag) {
        return (int) (tag >>> 53) & 0x7f;
    }

    static int neighbour(long tag) {
        return (int) (tag >>> 34) & MAX_NEIGHBOUR;
    }

    static int channel(long tag) {
        return (int) (tag >>> 16) & MAX_CHANNEL;
    }

    static int port(long tag) {
        return (int) tag & 0xffff;
    }

    static int channelCredit(long tag) {
        return (int) (tag >>> 8) & 0xff;
    }

    static int sequence(long tag) {
        return (int) tag & MAX_SEQUENCE;
    }
}
