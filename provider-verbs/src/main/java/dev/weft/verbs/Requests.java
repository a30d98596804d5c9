package dev.weft.verbs;

import dev.weft.verbs.Abi.SendWr;
import dev.weft.verbs.Abi.Sge;
import java.nio.ByteBuffer;

/** Work requests, off the heap and linked once, that one native call posts. Both kinds start with the same members. */
abstract class Requests {
    final Context context;
    final ByteBuffer bytes;
    private final Block block;
    private final int capacity;
    private final int requestBytes;
    private final int stride;
    private int size;

    Requests(Context context, int capacity, int requestBytes) {
        this.context = context;
        this.capacity = capacity;
        this.requestBytes = requestBytes;
        stride = requestBytes + Sge.BYTES;
        block = Block.of(capacity * stride + Long.BYTES);
        bytes = block.bytes();
        for (int at = 0; at < capacity * stride; at += stride) {
            bytes.putLong(at + SendWr.SG_LIST, block.address() + at + requestBytes);
        }
    }

    final int size() {
        return size;
    }

    final boolean isFull() {
        return size == capacity;
    }

    /** Appends a request to a chain that is not full. */
    final void append(long id, long address, int length, int lkey, boolean hasBuffer) {
        int at = size++ * stride;
        bytes.putLong(at + SendWr.WR_ID, id)
                .putLong(at + SendWr.NEXT, block.address() + at + stride)
                .putInt(at + SendWr.NUM_SGE, hasBuffer ? 1 : 0)
                .putLong(at + requestBytes + Sge.ADDR, address)
                .putInt(at + requestBytes + Sge.LENGTH, length)
                .putInt(at + requestBytes + Sge.LKEY, lkey);
    }

    /** The offset of the latest request. */
    final int last() {
        return (size - 1) * stride;
    }

    /** Ends a chain that is not empty, starts a new one, and returns the address of the first request. */
    final long seal() {
        bytes.putLong(last() + SendWr.NEXT, 0);
        size = 0;
        return block.address();
    }

    final long failedOut() {
        return block.address() + (long) capacity * stride;
    }
}
