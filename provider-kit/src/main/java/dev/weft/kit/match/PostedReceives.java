package dev.weft.kit.match;

import org.jspecify.annotations.Nullable;

/**
 * Receives that wait for a message. The oldest that matches wins.
 *
 * @param <T> the receives
 */
public final class PostedReceives<T extends PostedReceives.Entry<T>> {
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
        long order;
    }

    private final Index<T> exact = new Index<>();
    private final Chain<T> masked = new Chain<>();
    private int directed;
    private long posted;

    static boolean matches(long wantedTag, long ignore, long wantedSource, long tag, long source) {
        return ((wantedTag ^ tag) & ~ignore) == 0 && (wantedSource == ANY_SOURCE || wantedSource == source);
    }

    /** Adds a receive, as the youngest. */
    public void add(T receive, long tag, long ignore, long source) {
        receive.wantedTag = tag;
        receive.ignore = ignore;
        receive.source = source;
        receive.order = posted++;
        directed += source == ANY_SOURCE ? 0 : 1;
        if (ignore == 0) {
            exact.add(tag, source, receive);
        } else {
            masked.add(receive);
        }
    }

    /** The receive that such a message matches. It stays until it is removed. */
    public @Nullable T find(long tag, long source) {
        T best = oldest(exact.first(tag, ANY_SOURCE), null, tag, source);
        if (directed > 0) {
            best = oldest(exact.first(tag, source), best, tag, source);
        }
        return masked.isEmpty() ? best : oldest(masked.first(), best, tag, source);
    }

    private @Nullable T oldest(@Nullable T first, @Nullable T best, long tag, long source) {
        for (T each = first; each != null && (best == null || each.order < best.order); each = each.next) {
            if (matches(each.wantedTag, each.ignore, each.source, tag, source)) {
                return each;
            }
        }
        return best;
    }

    /** Removes a receive that was added. */
    public void remove(T receive) {
        directed -= receive.source == ANY_SOURCE ? 0 : 1;
        if (receive.ignore == 0) {
            exact.remove(receive);
        } else {
            Chain.remove(receive);
        }
    }
}
