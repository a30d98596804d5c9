package dev.weft.collectives;

import java.nio.ByteBuffer;

/** Collectives in which each block goes straight to its rank. */
record Direct(Transfers net, Scratch incoming) {
    /** The transfers in flight each way, which spares a large group's links from all being busy at once. */
    private static final int WINDOW = 8;

    private static final int SWAP_BYTES = 256 << 10;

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
        for (int first = 1; first < net.size; first += WINDOW) {
            sendWindow(first, buffer, at, blocks);
            net.await();
        }
    }

    void receiveFromEach(ByteBuffer buffer, int at, Blocks blocks) throws InterruptedException {
        for (int first = 1; first < net.size; first += WINDOW) {
            receiveWindow(first, buffer, at, blocks);
            net.await();
        }
    }

    void alltoall(Call call) throws InterruptedException {
        Blocks going = call.inLayout(net.size);
        if (call.isInPlace()) {
            swapInPlace(call, going);
            return;
        }
        Blocks coming = call.outLayout(net.size);
        copyOwn(call, call.inAt() + going.offset(net.rank), call.outAt() + coming.offset(net.rank));
        for (int first = 1; first < net.size; first += WINDOW) {
            sendWindow(first, call.in(), call.inAt(), going);
            receiveWindow(first, call.out(), call.outAt(), coming);
            net.await();
        }
    }

    /** In round r the two ranks whose sum is r swap their blocks, a piece at a time. */
    private void swapInPlace(Call call, Blocks blocks) throws InterruptedException {
        for (int round = 0; round < net.size; round++) {
            int partner = Math.floorMod(round - net.rank, net.size);
            int at = call.outAt() + blocks.offset(partner);
            int left = blocks.length(partner);
            // The last piece is short, if need be empty, so that lengths that differ cannot go unnoticed.
            for (int bytes = SWAP_BYTES; partner != net.rank && bytes == SWAP_BYTES; at += bytes, left -= bytes) {
                bytes = Math.min(left, SWAP_BYTES);
                ByteBuffer theirs = incoming.take(bytes, call);
                net.send(partner, call.out(), at, bytes);
                net.receive(partner, theirs, 0, bytes);
                net.await();
                call.out().put(at, theirs, 0, bytes);
            }
        }
    }

    /** Moves this rank's own block from the input to the output. */
    void copyOwn(Call call, int inAt, int outAt) {
        if (!call.isInPlace()) {
            call.out().put(outAt, call.in(), inAt, call.bytes());
        }
    }

    private void sendWindow(int first, ByteBuffer buffer, int at, Blocks blocks) throws InterruptedException {
        for (int distance = first; distance < Math.min(first + WINDOW, net.size); distance++) {
            int to = net.after(distance);
            net.send(to, buffer, at + blocks.offset(to), blocks.length(to));
        }
    }

    private void receiveWindow(int first, ByteBuffer buffer, int at, Blocks blocks) throws InterruptedException {
        for (int distance = first; distance < Math.min(first + WINDOW, net.size); distance++) {
            int from = net.after(-distance);
            net.receive(from, buffer, at + blocks.offset(from), blocks.length(from));
        }
    }
}
