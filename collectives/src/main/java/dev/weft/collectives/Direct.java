package dev.weft.collectives;

import java.nio.ByteBuffer;

/** Collectives in which each block goes straight to its rank. */
record Direct(Transfers net, Scratch incoming) {
    /** The transfers in flight each way, which spares a large group's links from all being busy at once. */
    private static final int WINDOW = 8;

    private static final int PIECE_BYTES = 256 << 10;

    void gather(Call call) throws InterruptedException {
        if (net.rank == call.root()) {
            Blocks blocks = call.outLayout(net.size);
            copyOwn(call, call.inAt(), call.outAt() + blocks.offset(net.rank));
            receiveFromEach(call.out(), call.outAt(), blocks);
        } else {
            net.send(call.root(), call.in(), call.inAt(), call.bytes());
            net.await();
        }
    }

    void scatter(Call call) throws InterruptedException {
        if (net.rank == call.root()) {
            Blocks blocks = call.inLayout(net.size);
            sendToEach(call.in(), call.inAt(), blocks);
            copyOwn(call, call.inAt() + blocks.offset(net.rank), call.outAt());
        } else {
            net.receive(call.root(), call.out(), call.outAt(), call.bytes());
            net.await();
        }
    }

    void sendToEach(ByteBuffer buffer, int at, Blocks blocks) throws InterruptedException {
        for (int distance = 1; distance < net.size; distance++) {
            int to = net.after(distance);
            net.send(to, buffer, at + blocks.offset(to), blocks.length(to));
            endWindowAt(distance);
        }
    }

    void receiveFromEach(ByteBuffer buffer, int at, Blocks blocks) throws InterruptedException {
        for (int distance = 1; distance < net.size; distance++) {
            int from = net.after(-distance);
            net.receive(from, buffer, at + blocks.offset(from), blocks.length(from));
            endWindowAt(distance);
        }
    }

    private void endWindowAt(int distance) throws InterruptedException {
        if (distance % WINDOW == 0 || distance == net.size - 1) {
            net.await();
        }
    }

    void alltoall(Call call) throws InterruptedException {
        Blocks going = call.inLayout(net.size);
        Blocks coming = call.outLayout(net.size);
        copyOwn(call, call.inAt() + going.offset(net.rank), call.outAt() + coming.offset(net.rank));
        // In round r, the two ranks whose sum is r trade their blocks, if they do so as a pair.
        for (int round = 0; round < net.size; round++) {
            int partner = round >= net.rank ? round - net.rank : round - net.rank + net.size;
            if (swaps(partner, going, coming)) {
                int inAt = call.inAt() + going.offset(partner);
                int outAt = call.outAt() + coming.offset(partner);
                net.swap(partner, call.in(), inAt, going.length(partner), call.out(), outAt, coming.length(partner));
            } else if (call.isInPlace() && partner != net.rank) {
                tradeInPlace(call, partner, call.inAt() + going.offset(partner), going.length(partner));
            }
        }
        for (int first = 1; first < net.size && !call.isInPlace(); first += WINDOW) {
            int end = Math.min(first + WINDOW, net.size);
            for (int distance = first; distance < end; distance++) {
                int to = net.after(distance);
                if (!swaps(to, going, coming)) {
                    net.send(to, call.in(), call.inAt() + going.offset(to), going.length(to));
                }
            }
            for (int distance = first; distance < end; distance++) {
                int from = net.after(-distance);
                if (!swaps(from, going, coming)) {
                    net.receive(from, call.out(), call.outAt() + coming.offset(from), coming.length(from));
                }
            }
            net.await();
        }
    }

    private boolean swaps(int partner, Blocks going, Blocks coming) {
        return net.swaps(partner, going.length(partner), coming.length(partner));
    }

    /** The last piece is short, if need be empty, so that lengths that differ cannot go unnoticed. */
    private void tradeInPlace(Call call, int partner, int at, int length) throws InterruptedException {
        for (int done = 0, bytes = PIECE_BYTES; bytes == PIECE_BYTES; done += bytes) {
            bytes = Math.min(length - done, PIECE_BYTES);
            ByteBuffer theirs = incoming.take(bytes, call);
            net.send(partner, call.out(), at + done, bytes);
            net.receive(partner, theirs, 0, bytes);
            net.await();
            call.out().put(at + done, theirs, 0, bytes);
        }
    }

    /** Moves this rank's own block from the input to the output. */
    void copyOwn(Call call, int inAt, int outAt) {
        if (!call.isInPlace()) {
            call.out().put(outAt, call.in(), inAt, call.bytes());
        }
    }
}
