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

        /** Sets what the receive waits for, before it is added. */
        public final void want(long tag, long ignoredBits, long fromSource) {
            wantedTag = tag;
            ignore = ignoredBits;
            source = fromSource;
        }

        /** Whether such a message matches it. */
        public final boolean takes(long tag, long messageSource) {
            return matches(wantedTag, ignore, source, tag, messageSource);
        }
    }

    private final Chain<T> masked = new Chain<>();

    /** How many receives have a source or a mask. With none, the first under a message's tag is its match. */
    private int selective;

    private int count;

    static boolean matches(long wantedTag, long ignore, long wantedSource, long tag, long source) {
        return ((wantedTag ^ tag) & ~ignore) == 0 && (wantedSource == ANY_SOURCE || wantedSource == source);
    }

    /** Adds a receive, which must be the youngest. */
    public void add(T receive) {
        if (receive.ignore == 0) {
            file(receive.wantedTag, receive.source, receive);
        } else {
            masked.add(receive);
        }
        if ((receive.ignore | receive.source) != 0) {
            selective++;
        }
        count++;
    }

    /** Whether it has no receive. */
    public boolean isEmpty() {
        return count == 0;
    }

    /** The receive that such a message matches. It stays until it is removed. */
    public @Nullable T find(long tag, long source) {
        if (count == 0) {
            return null;
        }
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
            if (each.takes(tag, source)) {
                return each;
            }
        }
        return best;
    }

    /** Removes a receive that was added. */
    public void remove(T receive) {
        count--;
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
