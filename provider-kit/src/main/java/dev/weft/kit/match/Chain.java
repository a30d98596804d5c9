package dev.weft.kit.match;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A queue whose members carry their own links, so that adding and removing any of them is quick and allocates nothing.
 *
 * <p>Storing a reference costs a collector's barrier. So a node keeps its links when it leaves, and they are stored only
 * if they differ: records that go from queue to queue in one order are never linked anew. The head's link back and the
 * tail's link on are therefore stale.
 *
 * @param <T> the members
 */
@SuppressWarnings("ReferenceEquality") // members are known by their identity
public final class Chain<T extends Chain.Node<T>> {
    /**
     * A member of at most one chain.
     *
     * @param <T> the members
     */
    public abstract static class Node<T extends Node<T>> {
        @Nullable
        T previous;

        @Nullable
        T next;

        @Nullable
        Chain<T> chain;

        boolean chained;

        /** Whether it is in a chain. */
        public final boolean isChained() {
            return chained;
        }
    }

    private @Nullable T head;
    private @Nullable T tail;

    /** The key that an index files it under. */
    long key;

    /** Whether it has no member. */
    public boolean isEmpty() {
        return head == null;
    }

    /** The oldest member. */
    public @Nullable T first() {
        return head;
    }

    /** Whether the node is a member. */
    public boolean contains(T node) {
        return node.chained && node.chain == this;
    }

    /** The member after this one, in the chain that it is in. */
    public static <T extends Node<T>> @Nullable T after(T member) {
        return requireNonNull(member.chain).tail == member ? null : member.next;
    }

    /** Appends a node that is in no chain. */
    public void add(T node) {
        T last = tail;
        tail = node;
        if (head == null) {
            head = node;
        } else {
            join(requireNonNull(last), node);
        }
        enter(node);
    }

    /** Puts a node that is in no chain before a member, or with null, last. */
    public void addBefore(T node, @Nullable T member) {
        if (member == null) {
            add(node);
            return;
        }
        if (member == head) {
            head = node;
        } else {
            join(requireNonNull(member.previous), node);
        }
        join(node, member);
        enter(node);
    }

    /** Adds the members to a collection, oldest first. */
    public void addTo(Collection<? super T> into) {
        for (T node = head; node != null; node = after(node)) {
            into.add(node);
        }
    }

    private void enter(T node) {
        if (node.chain != this) {
            node.chain = this;
        }
        node.chained = true;
    }

    private static <T extends Node<T>> void join(T earlier, T later) {
        if (earlier.next != later) {
            earlier.next = later;
        }
        if (later.previous != earlier) {
            later.previous = earlier;
        }
    }

    /** Takes the node out of the chain that it is in, and returns that chain. */
    public static <T extends Node<T>> Chain<T> remove(T node) {
        Chain<T> chain = requireNonNull(node.chain);
        chain.takeOut(node);
        return chain;
    }

    void takeOut(T member) {
        if (head == member) {
            head = tail == member ? null : member.next;
        } else if (tail == member) {
            tail = member.previous;
        } else {
            join(requireNonNull(member.previous), requireNonNull(member.next));
        }
        member.chained = false;
    }
}
