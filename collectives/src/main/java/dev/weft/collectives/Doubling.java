package dev.weft.collectives;

import java.nio.ByteBuffer;

/** Collectives in which every rank is busy in each step, and the distance to its partner doubles. */
record Doubling(Transfers net, Reductions reductions, Scratch incoming, Scratch whole) {
    /** The dissemination barrier. */
    void barrier() throws InterruptedException {
        for (int distance = 1; distance < net.size; distance *= 2) {
            net.send(net.after(distance), Call.UNUSED, 0, 0);
            net.receive(net.after(-distance), Call.UNUSED, 0, 0);
            net.await();
        }
    }

    /** Recursive doubling among a power of two of the ranks, each of which may stand in for one of the rest. */
    void allreduce(Call call, int bytes, ByteBuffer out, int outAt) throws InterruptedException {
        int core = Integer.highestOneBit(net.size);
        if (net.rank >= core) {
            net.send(net.rank - core, call.in(), call.inAt(), bytes);
            net.await();
            net.receive(net.rank - core, out, outAt, bytes);
            net.await();
            return;
        }
        if (net.size == 1) {
            out.put(outAt, call.in(), call.inAt(), bytes);
            return;
        }
        ByteBuffer theirs = incoming.take(bytes, call);
        ByteBuffer sum = call.in();
        int sumAt = call.inAt();
        int extra = net.rank + core;
        if (extra < net.size) {
            net.receive(extra, theirs, 0, bytes);
            net.await();
            reductions.combine(call, sum, sumAt, theirs, 0, out, outAt, bytes);
            sum = out;
            sumAt = outAt;
        }
        for (int distance = 1; distance < core; distance *= 2) {
            int partner = net.rank ^ distance;
            net.send(partner, sum, sumAt, bytes);
            net.receive(partner, theirs, 0, bytes);
            net.await();
            // Both put the lower rank first: MIN and MAX do not commute for NaN and the two zeros.
            if (net.rank < partner) {
                reductions.combine(call, sum, sumAt, theirs, 0, out, outAt, bytes);
            } else {
                reductions.combine(call, theirs, 0, sum, sumAt, out, outAt, bytes);
            }
            sum = out;
            sumAt = outAt;
        }
        if (extra < net.size) {
            net.send(extra, out, outAt, bytes);
            net.await();
        }
    }

    void reduceScatter(Call call) throws InterruptedException {
        ByteBuffer all = whole.take(net.size * call.bytes(), call);
        allreduce(call, net.size * call.bytes(), all, 0);
        call.out().put(call.outAt(), all, net.rank * call.bytes(), call.bytes());
    }

    /** Bruck's algorithm: a rank collects the blocks from its own onward, and fetches as many as it has in each step. */
    void allgather(Call call, Blocks blocks) throws InterruptedException {
        ByteBuffer all = whole.take((int) blocks.bytes(0, net.size), call).put(0, call.in(), call.inAt(), call.bytes());
        int held = call.bytes();
        for (int distance = 1; distance < net.size; distance *= 2) {
            int count = Math.min(distance, net.size - distance);
            int coming = (int) blocks.bytes(net.after(distance), count);
            net.send(net.after(-distance), all, 0, (int) blocks.bytes(net.rank, count));
            net.receive(net.after(distance), all, held, coming);
            net.await();
            held += coming;
        }
        for (int distance = 0, at = 0; distance < net.size; distance++) {
            int owner = net.after(distance);
            call.out().put(call.outAt() + blocks.offset(owner), all, at, blocks.length(owner));
            at += blocks.length(owner);
        }
    }

    /** Bruck's algorithm: a block that has some distance to go takes one hop for each set bit of that distance. */
    void alltoall(Call call) throws InterruptedException {
        int bytes = call.bytes();
        int totalBytes = net.size * bytes;
        ByteBuffer byDistance = whole.take(totalBytes, call);
        ByteBuffer parcels = incoming.take(totalBytes, call);
        Trees.rotate(call.in(), call.inAt(), byDistance, 0, net.rank * bytes, totalBytes);
        for (int hop = 1; hop < net.size; hop *= 2) {
            int packed = 0;
            for (int distance = hop; distance < net.size; distance = (distance + 1) | hop) {
                parcels.put(packed, byDistance, distance * bytes, bytes);
                packed += bytes;
            }
            net.send(net.after(hop), parcels, 0, packed);
            net.receive(net.after(-hop), parcels, packed, packed);
            net.await();
            for (int distance = hop, at = packed; distance < net.size; distance = (distance + 1) | hop) {
                byDistance.put(distance * bytes, parcels, at, bytes);
                at += bytes;
            }
        }
        for (int distance = 0; distance < net.size; distance++) {
            call.out().put(call.outAt() + net.after(-distance) * bytes, byDistance, distance * bytes, bytes);
        }
    }
}
