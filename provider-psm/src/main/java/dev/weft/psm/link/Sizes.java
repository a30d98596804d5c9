package dev.weft.psm.link;

import dev.weft.psm.library.Generation;

/**
 * Message sizes, and what they cost in credit. Over {@code shm} a library spins, with no timeout, while its peer's
 * queue is full, so one window has to fit those queues. They hold 1,024 packets, of which 256 may have a payload
 * (2 KiB in PSM). The pieces of large messages have 256 places of 8 KiB in PSM2, and 16 in PSM.
 *
 * @param largeBytes the most that one message holds
 * @param largeCost the credit that any message above {@link #SMALL_BYTES} takes
 */
record Sizes(int largeBytes, int largeCost) {
    /** The most that the libraries' blocking send is trusted to copy at once. */
    static final int TINY_BYTES = 64;

    /** One packet of PSM2. */
    static final int SMALL_BYTES = 8000;

    /** The credit of each channel, and of all channels toward one process together. */
    static final int WINDOW = 64;

    /** Credit that no message has carried back is returned by itself from this amount on. */
    static final int RETURN_AT = WINDOW / 4;

    private static final int BYTES_PER_CREDIT = 2048;

    static Sizes of(Generation generation) {
        return generation == Generation.PSM2 ? new Sizes(128_000, WINDOW / 4) : new Sizes(64_000, WINDOW / 2);
    }

    int cost(int length) {
        return length > SMALL_BYTES ? largeCost : 1 + length / BYTES_PER_CREDIT;
    }
}
