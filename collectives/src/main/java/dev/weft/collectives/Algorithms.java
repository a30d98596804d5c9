package dev.weft.collectives;

/**
 * Chooses how to do a collective: in the fewest steps if it is small, and with the least traffic if it is large. The choice
 * depends only on the number of ranks and the lengths, so every rank makes the same one, and so does every run.
 */
final class Algorithms {
    private static final int SMALL_BYTES = 16 << 10;
    private static final int SMALL_BYTES_PER_RANK = 1 << 10;
    private static final int MIN_RANKS_FOR_RELAYS = 8;
    private static final int MAX_RELAYED_BLOCK_BYTES = 256;

    private final int size;
    private final Trees trees;
    private final Doubling doubling;
    private final Rings rings;
    private final Direct direct;

    Algorithms(Transfers net) {
        size = net.size;
        Reductions reductions = new Reductions();
        Scratch first = new Scratch();
        Scratch second = new Scratch();
        trees = new Trees(net, reductions, first, second);
        doubling = new Doubling(net, reductions, first, second);
        direct = new Direct(net, first);
        rings = new Rings(net, reductions, direct, first, second);
    }

    void run(Call call) throws InterruptedException {
        switch (call.kind()) {
            case BARRIER -> doubling.barrier();
            case BROADCAST -> broadcast(call);
            case REDUCE -> reduce(call);
            case ALLREDUCE -> allreduce(call);
            case REDUCE_SCATTER -> reduceScatter(call);
            case GATHER -> gather(call);
            case ALLGATHER -> allgather(call);
            case SCATTER -> scatter(call);
            case ALLTOALL -> alltoall(call);
        }
    }

    private boolean isSmall(long totalBytes) {
        return size == 1 || totalBytes <= Math.max(SMALL_BYTES, (long) size * SMALL_BYTES_PER_RANK);
    }

    private boolean hasSmallEqualBlocks(Call call) {
        return size > 2 && !call.isVariable() && isSmall((long) size * call.bytes());
    }

    private void broadcast(Call call) throws InterruptedException {
        if (size <= 2 || isSmall(call.bytes())) {
            trees.broadcast(call);
        } else {
            rings.broadcast(call);
        }
    }

    private void reduce(Call call) throws InterruptedException {
        if (isSmall(call.bytes())) {
            trees.reduce(call);
        } else {
            rings.reduce(call);
        }
    }

    private void allreduce(Call call) throws InterruptedException {
        if (isSmall(call.bytes())) {
            doubling.allreduce(call, call.bytes(), call.out(), call.outAt());
        } else {
            rings.allreduce(call);
        }
    }

    private void reduceScatter(Call call) throws InterruptedException {
        if (size == 1) {
            direct.copyOwn(call, call.inAt(), call.outAt());
        } else if (hasSmallEqualBlocks(call)) {
            doubling.reduceScatter(call);
        } else {
            rings.reduceScatter(call);
        }
    }

    private void gather(Call call) throws InterruptedException {
        if (hasSmallEqualBlocks(call)) {
            trees.gather(call);
        } else {
            direct.gather(call);
        }
    }

    private void scatter(Call call) throws InterruptedException {
        if (hasSmallEqualBlocks(call)) {
            trees.scatter(call);
        } else {
            direct.scatter(call);
        }
    }

    private void allgather(Call call) throws InterruptedException {
        Blocks blocks = call.outLayout(size);
        if (size > 2 && isSmall(blocks.bytes(0, size))) {
            doubling.allgather(call, blocks);
        } else {
            rings.allgather(call, blocks);
        }
    }

    private void alltoall(Call call) throws InterruptedException {
        if (size >= MIN_RANKS_FOR_RELAYS && !call.isVariable() && call.bytes() <= MAX_RELAYED_BLOCK_BYTES) {
            doubling.alltoall(call);
        } else {
            direct.alltoall(call);
        }
    }
}
