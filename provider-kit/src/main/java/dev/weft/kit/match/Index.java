package dev.weft.kit.match;

import java.util.ArrayDeque;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Chains by tag and source. Two pairs may share a key, so a reader checks each member that it finds. */
class Index<T extends Chain.Node<T>> {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final Long2ObjectHashMap<Chain<T>> chains = new Long2ObjectHashMap<>();
    private final ArrayDeque<Chain<T>> spare = new ArrayDeque<>();

    /** The chain last added to. It stays filed while empty, so a program that keeps to one tag never hashes. */
    private Chain<T> latest = new Chain<>();

    Index() {
        chains.put(latest.key, latest);
    }

    static long key(long tag, long source) {
        return tag ^ (source * GOLDEN_RATIO);
    }

    final @Nullable T first(long tag, long source) {
        long key = key(tag, source);
        Chain<T> chain = latest.key == key ? latest : chains.get(key);
        return chain == null ? null : chain.first();
    }

    final void file(long tag, long source, T node) {
        long key = key(tag, source);
        if (latest.key != key) {
            turnTo(key);
        }
        latest.add(node);
    }

    private void turnTo(long key) {
        dropIfEmpty(latest);
        Chain<T> chain = chains.get(key);
        if (chain == null) {
            chain = spare.isEmpty() ? new Chain<>() : spare.pop();
            chain.key = key;
            chains.put(key, chain);
        }
        latest = chain;
    }

    final void unfile(T node) {
        if (node.chain == latest) {
            latest.takeOut(node);
        } else {
            dropIfEmpty(Chain.remove(node));
        }
    }

    private void dropIfEmpty(Chain<T> chain) {
        if (chain.isEmpty()) {
            chains.remove(chain.key);
            spare.push(chain);
        }
    }
}
