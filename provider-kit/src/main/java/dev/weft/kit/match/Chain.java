package dev.weft.kit.match;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A queue whose members carry their own links, so that adding and removing any of them is quick and allocates nothing.
 *
 * @param <T> the members
 */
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

    /** The member after this one. */
    public @Nullable T after(T member) {
        return member.next;
    }

    /** Whether the node is a member. */
    public boolean contains(T node) {
        return node.chained && node.chain == this;
    }

    /** Appends a node that is in no chain. */
    public void add(T node) {
        T last = tail;
        enter(node);
        node.next = null;
        if (head == null) {
            head = node;
        } else {
            node.previous = last;
            requireNonNull(last).next = node;
        }
        tail = node;
    }

    /** Puts a node that is in no chain before all others. */
    public void addFirst(T node) {
        T first = head;
        enter(node);
        node.next = first;
        if (first == null) {
            tail = node;
        } else {
            first.previous = node;
        }
        head = node;
    }

    // Reference stores are the cost here. So a node keeps its links when it leaves, the head's link back is stale,
    // and so is the tail of an empty chain.
    private void enter(T node) {
        if (node.chain != this) {
            node.chain = this;
        }
        node.chained = true;
    }

    /** Takes the node out of the chain that it is in, and returns that chain. */
    public static <T extends Node<T>> Chain<T> remove(T node) {
        Chain<T> chain = requireNonNull(node.chain);
        T next = node.next;
        node.chained = false;
        if (chain.head == node) {
            chain.head = next;
            return chain;
        }
        T previous = requireNonNull(node.previous);
        previous.next = next;
        if (next == null) {
            chain.tail = previous;
        } else {
            next.previous = previous;
        }
        return chain;
    }
}
