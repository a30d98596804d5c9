package dev.weft.examples.sort;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.collectives.Blocks;
import dev.weft.collectives.Group;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Counts, for keys that are spread over a group, how many are smaller than each value. The values are cut into buckets,
 * each member takes a run of buckets with about its share of the keys, and the keys travel there to be counted.
 */
final class Ranking {
    private static final int BUCKETS = 1024;

    private final Group group;
    private final int bucketWidth;
    private final ByteBuffer outgoing;
    private ByteBuffer incoming = ints(0);

    /** This member has the values from here, as many as {@link #smaller} has entries but one. */
    private int firstValue;

    private int[] smaller = {0};

    Ranking(Group group, int bound, int ownKeys) {
        this.group = group;
        bucketWidth = Math.max(1, bound / BUCKETS);
        outgoing = ints(ownKeys);
    }

    static ByteBuffer ints(int count) {
        return ByteBuffer.allocateDirect(count * Integer.BYTES).order(ByteOrder.nativeOrder());
    }

    /** A collective. */
    void rank(int[] keys) throws InterruptedException {
        int[] own = sortIntoBuckets(keys);
        ByteBuffer sums = ints(own.length);
        sums.asIntBuffer().put(own);
        group.allreduce(sums, sums, AtomicOp.SUM, DataType.INT32);
        int[] all = new int[own.length];
        sums.asIntBuffer().get(all);

        int[] firstBuckets = divide(all);
        int[] lengths = new int[group.size()];
        Arrays.setAll(lengths, member -> (own[firstBuckets[member + 1]] - own[firstBuckets[member]]) * Integer.BYTES);
        exchange(lengths);

        int from = firstBuckets[group.rank()];
        firstValue = from * bucketWidth;
        smaller = new int[(firstBuckets[group.rank() + 1] - from) * bucketWidth + 1];
        smaller[0] = all[from];
        for (int at = 0; at < incoming.limit(); at += Integer.BYTES) {
            smaller[incoming.getInt(at) - firstValue + 1]++;
        }
        accumulate(smaller);
    }

    /** Returns how many keys lie before each bucket, and lastly how many there are. */
    private int[] sortIntoBuckets(int[] keys) {
        int shift = Integer.numberOfTrailingZeros(bucketWidth);
        int[] starts = new int[BUCKETS + 1];
        for (int key : keys) {
            starts[(key >> shift) + 1]++;
        }
        accumulate(starts);
        int[] next = starts.clone();
        for (int key : keys) {
            outgoing.putInt(next[key >> shift]++ * Integer.BYTES, key);
        }
        return starts;
    }

    /** Each member's first bucket, and lastly the number of buckets. */
    private int[] divide(int[] starts) {
        int[] firstBuckets = new int[group.size() + 1];
        for (int member = 1, bucket = 0; member < group.size(); member++) {
            while (starts[bucket] < (long) starts[BUCKETS] * member / group.size()) {
                bucket++;
            }
            firstBuckets[member] = bucket;
        }
        firstBuckets[group.size()] = BUCKETS;
        return firstBuckets;
    }

    private void exchange(int[] lengths) throws InterruptedException {
        Blocks going = Blocks.of(lengths);
        ByteBuffer announced = ints(lengths.length);
        announced.asIntBuffer().put(lengths);
        group.alltoall(announced, announced);
        announced.asIntBuffer().get(lengths);
        Blocks coming = Blocks.of(lengths);
        if (coming.extentBytes() > incoming.capacity()) {
            incoming = ints(coming.extentBytes() / 3); // A third to spare.
        }
        group.alltoall(outgoing, going, incoming.limit(coming.extentBytes()), coming);
    }

    private static void accumulate(int[] counts) {
        for (int i = 1; i < counts.length; i++) {
            counts[i] += counts[i - 1];
        }
    }

    boolean has(int value) {
        return value >= firstValue && value - firstValue < smaller.length - 1;
    }

    /** How many of all keys are smaller than a value that this member {@link #has}. */
    int smallerThan(int value) {
        return smaller[value - firstValue];
    }

    /** This member's keys, each put where its count says. */
    int[] placed() {
        int[] placed = new int[incoming.limit() / Integer.BYTES];
        int[] next = smaller.clone();
        for (int at = 0; at < incoming.limit(); at += Integer.BYTES) {
            int key = incoming.getInt(at);
            placed[next[key - firstValue]++ - smaller[0]] = key;
        }
        return placed;
    }
}
