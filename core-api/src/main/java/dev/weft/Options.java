package dev.weft;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How one send, read, write or atomic behaves. Combine the constants with {@link #and}, which allocates nothing.
 * Immutable.
 *
 * <p>By default a send completes once its buffer may be reused, and a read, write or atomic once the target has done it.
 */
public final class Options {
    private static final List<String> NAMES =
            List.of("DATA", "INJECT", "QUIET", "TRANSMIT_COMPLETE", "DELIVERY_COMPLETE", "FENCE", "MORE");
    private static final Options[] UNTRIGGERED = IntStream.range(0, 1 << NAMES.size())
            .mapToObj(bits -> new Options(bits, null, 0))
            .toArray(Options[]::new);

    /** The defaults. */
    public static final Options NONE = UNTRIGGERED[0];

    /** Delivers the call's {@code data} in the peer's completion. On a write, it is what causes a completion there. */
    public static final Options DATA = UNTRIGGERED[1];

    /**
     * Copies the bytes before the call returns, and makes no completion: a loss shows only as an {@link Event}. For
     * sends, writes and {@link Atomics#update} of up to {@link Offer#maxInjectBytes()}.
     */
    public static final Options INJECT = UNTRIGGERED[2];

    /** Makes a completion only on failure. A counter or a {@link Endpoint#flush(Peer, Object) flush} tells when the buffer is free. */
    public static final Options QUIET = UNTRIGGERED[4];

    /** Completes once the peer's endpoint has the bytes. */
    public static final Options TRANSMIT_COMPLETE = UNTRIGGERED[8];

    /** Completes once the target's memory holds the bytes: the receive's buffer, or the endpoint's if none matches yet. */
    public static final Options DELIVERY_COMPLETE = UNTRIGGERED[16];

    /** Holds this and later operations toward the peer back until all earlier ones toward it have ended. */
    public static final Options FENCE = UNTRIGGERED[32];

    /**
     * Says that more operations toward the peer follow before the next poll, wait or flush. The first of a burst then leaves
     * with the rest, rather than at once in a write of its own.
     */
    public static final Options MORE = UNTRIGGERED[64];

    private final int bits;
    private final @Nullable Counter trigger;
    private final long threshold;

    private Options(int bits, @Nullable Counter trigger, long threshold) {
        this.bits = bits;
        this.trigger = trigger;
        this.threshold = threshold;
    }

    /**
     * Accepts the operation now, and starts it when the counter reaches the threshold. Lower thresholds start first,
     * and equal ones in the order posted. The buffer of a send or write is not read until then.
     */
    public static Options after(Counter counter, long threshold) {
        return new Options(0, requireNonNull(counter), threshold);
    }

    /** These options and those. */
    public Options and(Options other) {
        if (trigger != null && other.trigger != null) {
            throw new IllegalArgumentException("an operation can wait for only one counter");
        }
        Options timed = trigger != null ? this : other;
        return timed.trigger == null
                ? UNTRIGGERED[bits | other.bits]
                : new Options(bits | other.bits, timed.trigger, timed.threshold);
    }

    /** Whether any of the constants combined in {@code other} is among these. */
    public boolean has(Options other) {
        return (bits & other.bits) != 0;
    }

    /** The counter that starts the operation, or null if it starts at once. */
    public @Nullable Counter trigger() {
        return trigger;
    }

    /** The value that the {@link #trigger()} must reach. */
    public long threshold() {
        return threshold;
    }

    @Override
    public String toString() {
        return IntStream.range(0, NAMES.size())
                        .filter(bit -> (bits >> bit & 1) != 0)
                        .mapToObj(NAMES::get)
                        .toList()
                + (trigger == null ? "" : " after " + threshold);
    }
}
