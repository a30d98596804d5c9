package dev.weft.verbs;

import dev.weft.kit.natives.NativeFunction;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Off-heap zeros in the machine's byte order, and their address. The collector frees them, so keep the block in a field
 * while C knows the address, or in a try-with-resources statement for the length of a call.
 *
 * @param bytes the memory
 * @param address where byte 0 is
 */
record Block(ByteBuffer bytes, long address) implements AutoCloseable {
    static final int PAGE_BYTES = 4096;

    static Block of(int sizeBytes) {
        return aligned(sizeBytes, 64);
    }

    /** Memory to register, which pins no more pages than its size needs. */
    static Block ofPages(int sizeBytes) {
        return aligned(sizeBytes, PAGE_BYTES);
    }

    private static Block aligned(int sizeBytes, int alignment) {
        ByteBuffer whole = ByteBuffer.allocateDirect(Math.addExact(sizeBytes, alignment));
        ByteBuffer bytes = whole.slice(alignment - whole.alignmentOffset(0, alignment), sizeBytes);
        return new Block(bytes.order(ByteOrder.nativeOrder()), NativeFunction.addressOf(bytes));
    }

    @Override
    @SuppressWarnings("ReachabilityFenceUsage") // try-with-resources is the finally block
    public void close() {
        Reference.reachabilityFence(bytes);
    }
}
