package dev.weft.collectives;

import java.nio.ByteBuffer;

/**
 * Collectives along a binomial tree. A rank's place is its distance from the root. Its parent lies the place's lowest set
 * bit before it, and its children lie each smaller power of two after it.
 */
record Trees(Transfers net, Reductions reductions, Scratch incoming, Scratch partial) {
    void broadcast(Call call) throws InterruptedException {
        int place = place(call);
        if (place > 0) {
            net.receive(parent(place), call.out(), call.outAt(), call.bytes());
            net.await();
        }
        for (int child = farthestChild(place); child > 0; child /= 2) {
            net.send(net.after(child), call.out(), call.outAt(), call.bytes());
        }
        net.await();
    }

    void reduce(Call call) throws InterruptedException {
        int place = place(call);
        int bytes = call.bytes();
        ByteBuffer sum = call.in();
        int sumAt = call.inAt();
        for (int child = 1; child < span(place); child *= 2) {
            ByteBuffer theirs = incoming.take(bytes, call);
            net.receive(net.after(child), theirs, 0, bytes);
            net.await();
            ByteBuffer next = partial.take(bytes, call);
            reductions.combine(call, sum, sumAt, theirs, 0, next, 0, bytes);
            sum = next;
            sumAt = 0;
        }
        if (place > 0) {
            net.send(parent(place), sum, sumAt, bytes);
            net.await();
        } else {
            call.out().put(call.outAt(), sum, sumAt, bytes);
        }
    }

    void gather(Call call) throws InterruptedException {
        int place = place(call);
        int bytes = call.bytes();
        int span = span(place);
        ByteBuffer subtree = partial.take(span * bytes, call).put(0, call.in(), call.inAt(), bytes);
        for (int child = 1; child < span; child *= 2) {
            net.receive(net.after(child), subtree, child * bytes, span(place + child) * bytes);
        }
        net.await();
        if (place > 0) {
            net.send(parent(place), subtree, 0, span * bytes);
            net.await();
        } else {
            rotate(subtree, 0, call.out(), call.outAt(), (net.size - net.rank) * bytes, span * bytes);
        }
    }

    void scatter(Call call) throws InterruptedException {
        int place = place(call);
        int bytes = call.bytes();
        ByteBuffer subtree = partial.take(span(place) * bytes, call);
        if (place > 0) {
            net.receive(parent(place), subtree, 0, span(place) * bytes);
            net.await();
        } else {
            rotate(call.in(), call.inAt(), subtree, 0, net.rank * bytes, net.size * bytes);
        }
        for (int child = farthestChild(place); child > 0; child /= 2) {
            net.send(net.after(child), subtree, child * bytes, span(place + child) * bytes);
        }
        call.out().put(call.outAt(), subtree, 0, bytes);
        net.await();
    }

    /** Copies a range so that what lay at {@code firstAt} in it comes first. */
    static void rotate(ByteBuffer from, int fromAt, ByteBuffer to, int toAt, int firstAt, int bytes) {
        to.put(toAt, from, fromAt + firstAt, bytes - firstAt).put(toAt + bytes - firstAt, from, fromAt, firstAt);
    }

    private int place(Call call) {
        return net.after(-call.root());
    }

    private int parent(int place) {
        return net.after(-Integer.lowestOneBit(place));
    }

    /** How many ranks the subtree at this place has. */
    private int span(int place) {
        return place == 0 ? net.size : Math.min(Integer.lowestOneBit(place), net.size - place);
    }

    private int farthestChild(int place) {
        return Integer.highestOneBit(span(place) - 1);
    }
}
