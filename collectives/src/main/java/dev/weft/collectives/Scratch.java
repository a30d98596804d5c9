package dev.weft.collectives;

import java.nio.ByteBuffer;

/** A buffer of a group's own, which grows to the most that was asked of it. The algorithms bound that. */
final class Scratch {
    private ByteBuffer buffer = ByteBuffer.allocateDirect(0);

    /** At least this many bytes, in the byte order of the call's elements. Growing loses the contents. */
    ByteBuffer take(int bytes, Call call) {
        if (bytes > buffer.capacity()) {
            buffer = ByteBuffer.allocateDirect(Math.max(bytes, 2 * buffer.capacity()));
        }
        return buffer.order(call.in().order());
    }
}
