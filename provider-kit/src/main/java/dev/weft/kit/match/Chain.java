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

        /** Whether it is in a chain. */
        public final boolean isChained() {
            return chain != null;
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
        return node.chain == this;
    }

    /** Appends a node that is in no chain. */
    public void add(T node) {
        T last = tail;
        node.chain = this;
        node.previous = last;
        if (last == null) {
            head = node;
        } else {
            last.next = node;
        }
        tail = node;
    }

    /** Puts a node that is in no chain before all others. */
    public void addFirst(T node) {
        T first = head;
        node.chain = this;
        node.next = first;
        if (first == null) {
            tail = node;
        } else {
            first.previous = node;
        }
        head = node;
    }

    /** Takes the node out of the chain that it is in, and returns that chain. */
    public static <T extends Node<T>> Chain<T> remove(T node) {
        Chain<T> chain = requireNonNull(node.chain);
        T previous = node.previous;
        T next = node.next;
        if (previous == null) {
            chain.head = next;
        } else {
            previous.next = next;
        }
        if (next == null) {
            chain.tail = previous;
        } else {
            next.previous = previous;
        }
        node.previous = null;
        node.next = null;
        node.chain = null;
        return chain;
    }
}
