package dev.weft.collectives;

import java.nio.ByteBuffer;

/**
 * Collectives that pass blocks round the ring of ranks, so that a rank moves about twice its vector at most, however many
 * ranks there are. Reductions go in pieces that stay in the cache, and need at least two ranks.
 */
record Rings(Transfers net, Reductions reductions, Direct direct, Scratch even, Scratch odd) {
    private static final int PIECE_BYTES = 256 << 10;
    private static final int NOBODY = -1;

    /** The root scatters its buffer, and the other ranks gather all of it. */
    void broadcast(Call call) throws InterruptedException {
        ByteBuffer buffer = call.out();
        Blocks blocks = Blocks.dividing(net.size, call.bytes(), 1);
        if (net.rank == call.root()) {
            direct.sendToEach(buffer, call.outAt(), blocks);
        } else {
            net.receive(call.root(), buffer, call.outAt() + blocks.offset(net.rank), blocks.length(net.rank));
            net.await();
        }
        circulate(buffer, call.outAt(), blocks, call.root());
    }

    void allgather(Call call, Blocks blocks) throws InterruptedException {
        direct.copyOwn(call, call.inAt(), call.outAt() + blocks.offset(net.rank));
        circulate(call.out(), call.outAt(), blocks, NOBODY);
    }

    void allreduce(Call call) throws InterruptedException {
        for (int done = 0, bytes; done < call.bytes(); done += bytes) {
            bytes = roundBytes(call, done);
            Blocks blocks = Blocks.dividing(net.size, bytes, call.type().bytes());
            int outAt = call.outAt() + done;
            fold(call, call.inAt() + done, blocks, call.out(), outAt + blocks.offset(net.rank));
            circulate(call.out(), outAt, blocks, NOBODY);
        }
    }

    void reduce(Call call) throws InterruptedException {
        for (int done = 0, bytes; done < call.bytes(); done += bytes) {
            bytes = roundBytes(call, done);
            Blocks blocks = Blocks.dividing(net.size, bytes, call.type().bytes());
            if (net.rank == call.root()) {
                fold(call, call.inAt() + done, blocks, call.out(), call.outAt() + done + blocks.offset(net.rank));
                direct.receiveFromEach(call.out(), call.outAt() + done, blocks);
            } else {
                ByteBuffer own = even.take(blocks.length(0), call);
                fold(call, call.inAt() + done, blocks, own, 0);
                net.send(call.root(), own, 0, blocks.length(net.rank));
                net.await();
            }
        }
    }

    void reduceScatter(Call call) throws InterruptedException {
        int done = 0;
        do {
            int bytes = Math.min(PIECE_BYTES, call.bytes() - done);
            Blocks pieces = Blocks.strided(net.size, call.bytes(), bytes, Integer.MAX_VALUE);
            fold(call, call.inAt() + done, pieces, call.out(), call.outAt() + done);
            done += bytes;
        } while (done < call.bytes());
    }

    private int roundBytes(Call call, int done) {
        return (int) Math.min((long) net.size * PIECE_BYTES, call.bytes() - done);
    }

    /** Each block goes once round the ring, takes in every rank's share, and ends at its owner. The first is the longest. */
    private void fold(Call call, int inAt, Blocks blocks, ByteBuffer result, int resultAt) throws InterruptedException {
        int block = net.after(-1);
        ByteBuffer sum = call.in();
        int sumAt = inAt + blocks.offset(block);
        for (int step = 2; step <= net.size; step++) {
            ByteBuffer theirs = (step % 2 == 0 ? even : odd).take(blocks.length(0), call);
            net.send(net.after(1), sum, sumAt, blocks.length(block));
            block = net.after(-step);
            net.receive(net.after(-1), theirs, 0, blocks.length(block));
            net.await();
            sum = step == net.size ? result : theirs;
            sumAt = step == net.size ? resultAt : 0;
            reductions.combine(
                    call, theirs, 0, call.in(), inAt + blocks.offset(block), sum, sumAt, blocks.length(block));
        }
    }

    /** Gives each rank's block to all others, except to the one that has them all. */
    private void circulate(ByteBuffer buffer, int at, Blocks blocks, int complete) throws InterruptedException {
        for (int step = 1; step < net.size; step++) {
            int going = net.after(1 - step);
            int coming = net.after(-step);
            if (net.after(1) != complete) {
                net.send(net.after(1), buffer, at + blocks.offset(going), blocks.length(going));
            }
            if (net.rank != complete) {
                net.receive(net.after(-1), buffer, at + blocks.offset(coming), blocks.length(coming));
            }
            net.await();
        }
    }
}
