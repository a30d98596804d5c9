package dev.weft.udp.protocol;

import java.util.Arrays;

/** Ranges of stream offsets, ascending and apart from each other. Each includes its start and excludes its end. */
final class RangeSet {
    private long[] bounds = new long[8];
    private int count;

    int count() {
        return count;
    }

    boolean isEmpty() {
        return count == 0;
    }

    long start(int index) {
        return bounds[2 * index];
    }

    long end(int index) {
        return bounds[2 * index + 1];
    }

    void clear() {
        count = 0;
    }

    /** The index of the first range that ends at or after the offset, or the count. */
    private int reaching(long offset) {
        int index = count;
        while (index > 0 && end(index - 1) >= offset) {
            index--;
        }
        return index;
    }

    boolean covers(long start, long end) {
        int index = reaching(end);
        return index < count && start(index) <= start;
    }

    /** Whether adding this range would not raise the count. */
    boolean touches(long start, long end) {
        int index = reaching(start);
        return index < count && start(index) <= end;
    }

    void add(long start, long end) {
        int first = reaching(start);
        int after = first;
        while (after < count && start(after) <= end) {
            after++;
        }
        long mergedStart = after > first ? Math.min(start, start(first)) : start;
        long mergedEnd = after > first ? Math.max(end, end(after - 1)) : end;
        if (2 * count == bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * bounds.length);
        }
        moveTail(after, first + 1);
        bounds[2 * first] = mergedStart;
        bounds[2 * first + 1] = mergedEnd;
    }

    void removeBelow(long offset) {
        if (count > 0) {
            moveTail(reaching(offset + 1), 0);
            bounds[0] = Math.max(bounds[0], offset);
        }
    }

    private void moveTail(int from, int to) {
        System.arraycopy(bounds, 2 * from, bounds, 2 * to, 2 * (count - from));
        count += to - from;
    }
}
