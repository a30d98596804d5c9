package dev.weft.shm;

import dev.weft.kit.link.Link;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.IZ_Result;

/** A writer and a reader race around a ring of a few frames, whose payloads look like the next lap's headers. */
@JCStressTest
@Outcome(id = "0, false", expect = Expect.ACCEPTABLE, desc = "every frame arrived whole, and no other")
@Outcome(expect = Expect.FORBIDDEN, desc = "damaged frames, and whether one is left")
@State
public class RingStress {
    private static final int RING_BYTES = 384;
    private static final int START = 64;
    private static final int FRAMES = 12;

    private final ByteBuffer memory =
            ByteBuffer.allocateDirect(START + RING_BYTES + 8).alignedSlice(8).order(ByteOrder.LITTLE_ENDIAN);
    private final RingWriter writer = new RingWriter(memory, START, RING_BYTES, 0);
    private final RingReader reader = new RingReader(memory, START, RING_BYTES, 0);
    private int read;
    private int damaged;

    private static int length(int frame) {
        return 8 + frame * 24 % 64;
    }

    private static long word(int frame) {
        return Ring.header(2 + frame / 4, 8 + frame);
    }

    @SuppressWarnings("ThreadPriorityCheck") // the other actor may need this core
    private static void pause() {
        Thread.yield();
    }

    @Actor
    public void write() {
        for (int frame = 0; frame < FRAMES; frame++) {
            int length = length(frame);
            int at;
            while ((at = writer.claim(length)) == Link.FULL) {
                pause();
            }
            for (int offset = 0; offset < length; offset += Long.BYTES) {
                memory.putLong(at + offset, word(frame));
            }
            writer.commit(length);
        }
    }

    @Actor
    public void read() {
        try {
            while (read < FRAMES) {
                if (!reader.poll(this::check)) {
                    pause();
                }
                if (reader.isRoomDue()) {
                    reader.returnRoom();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int check(ByteBuffer buffer, int at, int length) {
        damaged += length == length(read) ? 0 : 1;
        for (int offset = 0; offset < length; offset += Long.BYTES) {
            damaged += buffer.getLong(at + offset) == word(read) ? 0 : 1;
        }
        read++;
        return length;
    }

    @Arbiter
    public void count(IZ_Result result) {
        result.r1 = damaged;
        result.r2 = reader.hasFrame();
    }
}
