package dev.weft.shm;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.kit.memory.AtomicMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJJ_Result;

/** A peer adds to a byte, a short and a long, while the owner adds to the long and to the byte's word. */
@JCStressTest
@Outcome(id = "66050, 3, 0", expect = Expect.ACCEPTABLE, desc = "the peer was first at the long")
@Outcome(id = "66050, 3, 2", expect = Expect.ACCEPTABLE, desc = "the owner was")
@Outcome(expect = Expect.FORBIDDEN, desc = "an update was lost")
@State
public class AtomicStress {
    private final ByteBuffer memory =
            ByteBuffer.allocateDirect(24).alignedSlice(8).order(ByteOrder.LITTLE_ENDIAN);

    @Actor
    public void peer(JJJ_Result result) {
        AtomicMemory.apply(memory, 0, AtomicOp.SUM, DataType.UINT8, 1, 0);
        AtomicMemory.apply(memory, 2, AtomicOp.SUM, DataType.UINT16, 1, 0);
        result.r3 = AtomicMemory.apply(memory, 8, AtomicOp.SUM, DataType.INT64, 1, 0);
    }

    @Actor
    public void owner() {
        AtomicMemory.apply(memory, 1, AtomicOp.SUM, DataType.UINT8, 2, 0);
        Segment.LONGS.getAndAdd(memory, 0, 1L);
        Segment.LONGS.getAndAdd(memory, 8, 2L);
    }

    @Arbiter
    public void count(JJJ_Result result) {
        result.r1 = memory.getLong(0);
        result.r2 = memory.getLong(8);
    }
}
