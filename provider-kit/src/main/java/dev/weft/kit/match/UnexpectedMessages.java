package dev.weft.kit.match;

import org.jspecify.annotations.Nullable;

/**
 * Messages that wait for a receive. The oldest that matches wins.
 *
 * @param <T> the messages
 */
public final class UnexpectedMessages<T> {
    /**
     * A message's places in the three orders in which it is looked for. It can be used again once removed.
     *
     * @param <T> the messages
     */
    public static final class Entry<T> {
        private final T message;
        private final Place<T> byArrival = new Place<>(this);
        private final Place<T> byTag = new Place<>(this);
        private final Place<T> byTagAndSource = new Place<>(this);
        private long tag;
        private long source;

        /** The entry of this message. */
        public Entry(T message) {
            this.message = message;
        }
    }

    private static final class Place<T> extends Chain.Node<Place<T>> {
        final Entry<T> entry;

        Place(Entry<T> entry) {
            this.entry = entry;
        }
    }

    private final Chain<Place<T>> byArrival = new Chain<>();
    private final Index<Place<T>> byTag = new Index<>();
    private final Index<Place<T>> byTagAndSource = new Index<>();

    /** Adds a message, as the youngest. */
    public void add(Entry<T> entry, long tag, long source) {
        entry.tag = tag;
        entry.source = source;
        byArrival.add(entry.byArrival);
        byTag.file(tag, PostedReceives.ANY_SOURCE, entry.byTag);
        byTagAndSource.file(tag, source, entry.byTagAndSource);
    }

    /** Whether no message waits. */
    public boolean isEmpty() {
        return byArrival.isEmpty();
    }

    /** The message that such a receive matches. It stays until it is removed. */
    public @Nullable T find(long tag, long ignore, long source) {
        Place<T> place = byArrival.first();
        if (place != null && ignore == 0) {
            place = (source == PostedReceives.ANY_SOURCE ? byTag : byTagAndSource).first(tag, source);
        }
        for (; place != null; place = Chain.after(place)) {
            if (PostedReceives.matches(tag, ignore, source, place.entry.tag, place.entry.source)) {
                return place.entry.message;
            }
        }
        return null;
    }

    /** Removes a message that was added. */
    public void remove(Entry<T> entry) {
        Chain.remove(entry.byArrival);
        byTag.unfile(entry.byTag);
        byTagAndSource.unfile(entry.byTagAndSource);
    }
}
