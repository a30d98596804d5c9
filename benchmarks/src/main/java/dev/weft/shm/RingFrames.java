package dev.weft.shm;

import dev.weft.benchmarks.TimedBenchmark;
import dev.weft.kit.link.Link;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** One frame copied into the ring and out of it by one thread. It is in the ring's package, whose classes are not public. */
public class RingFrames extends TimedBenchmark {
    private static final int CONTROL_BYTES = 4096;
    private static final int RING_BYTES = 1024 * 1024;

    @Param({"24", "4096"})
    public int size;

    private final ByteBuffer memory = ByteBuffer.allocateDirect(2 * CONTROL_BYTES + RING_BYTES)
            .alignedSlice(CONTROL_BYTES)
            .order(ByteOrder.LITTLE_ENDIAN);
    private final RingWriter writer = new RingWriter(memory, CONTROL_BYTES, RING_BYTES, 0);
    private final RingReader reader = new RingReader(memory, CONTROL_BYTES, RING_BYTES, 0);
    private final ByteBuffer payload = ByteBuffer.allocateDirect(4096);
    private final Link.Reader copyOut = (buffer, offset, length) -> {
        payload.put(0, buffer, offset, length);
        return length;
    };

    @Benchmark
    public void writeAndRead() throws IOException {
        memory.put(writer.claim(size), payload, 0, size);
        writer.commit(size);
        while (reader.hasFrame()) {
            reader.poll(copyOut);
        }
        if (reader.isRoomDue()) {
            reader.returnRoom();
        }
    }
}
