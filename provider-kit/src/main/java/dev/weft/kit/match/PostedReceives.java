package dev.weft.kit.match;

import org.jspecify.annotations.Nullable;

/**
 * Receives that wait for a message. The oldest that matches wins. It is itself the index of those with an exact
 * tag, which saves each message a load.
 *
 * @param <T> the receives
 */
public final class PostedReceives<T extends PostedReceives.Entry<T>> extends Index<T> {
    /** The source of a receive that takes any peer's message. No peer has this number. */
    public static final long ANY_SOURCE = 0;

    /**
     * What matching needs of a receive.
     *
     * @param <T> the receives
     */
    public abstract static class Entry<T extends Entry<T>> extends Chain.Node<T> {
        long wantedTag;
        long ignore;
        long source;
        /** Rises from one receive to the next: the oldest has the lowest. */
        public long sequence;
    }

    private final Chain<T> masked = new Chain<>();

    /** How many receives have a source or a mask. With none, the first under a message's tag is its match. */
    private int selective;

    static boolean matches(long wantedTag, long ignore, long wantedSource, long tag, long source) {
        return ((wantedTag ^ tag) & ~ignore) == 0 && (wantedSource == ANY_SOURCE || wantedSource == source);
    }

    /** Adds a receive, which must be the youngest. */
    public void add(T receive, long tag, long ignore, long source) {
        if (ignore == 0) {
            file(tag, source, receive);
        } else {
            masked.add(receive);
        }
        if ((ignore | source) != 0) {
            selective++;
        }
        receive.wantedTag = tag;
        receive.ignore = ignore;
        receive.source = source;
    }

    /** The receive that such a message matches. It stays until it is removed. */
    public @Nullable T find(long tag, long source) {
        T first = first(tag, ANY_SOURCE);
        return selective == 0 ? first : findAmongAll(first, tag, source);
    }

    private @Nullable T findAmongAll(@Nullable T first, long tag, long source) {
        T best = oldest(first, null, tag, source);
        best = oldest(first(tag, source), best, tag, source);
        return oldest(masked.first(), best, tag, source);
    }

    private @Nullable T oldest(@Nullable T first, @Nullable T best, long tag, long source) {
        for (T each = first;
                each != null && (best == null || each.sequence < best.sequence);
                each = Chain.after(each)) {
            if (matches(each.wantedTag, each.ignore, each.source, tag, source)) {
                return each;
            }
        }
        return best;
    }

    /** The last of the receives, linked from the one that {@link #find} gave, that more such messages are sure to match in turn. */
    public T lastInLine(T found) {
        return selective == 0 ? Chain.lastWith(found) : found;
    }

    /** Removes a receive that {@link #find} gave, and those in line behind it up to the last. */
    public void remove(T first, T last) {
        if (first != last) {
            Chain.skipTo(first, last);
        }
        remove(last);
    }

    /** Removes a receive that was added. */
    public void remove(T receive) {
        if ((receive.ignore | receive.source) != 0) {
            selective--;
        }
        if (receive.ignore == 0) {
            unfile(receive);
        } else {
            Chain.remove(receive);
        }
    }
}
