package dev.weft.shm;

import static java.util.Objects.requireNonNull;

import dev.weft.Status;
import dev.weft.kit.memory.Allocation;
import dev.weft.kit.memory.Rights;
import dev.weft.kit.memory.SharedBlock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Accesses to a mapped region, made as the engine makes them. Its files are under the working directory. */
public final class RegionStress {
    private static final ShmDirectory FILES = new ShmDirectory(Path.of("").toAbsolutePath());

    private RegionStress() {}

    private static SharedBlock allocate(int bytes) {
        try {
            return requireNonNull(
                    Allocation.ofZeros(bytes, Rights.READ | Rights.WRITE, FILES).shared());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Status write(SharedBlock block, int at, long value) {
        if (!block.allows(Rights.WRITE, at, Long.BYTES)) {
            return Status.BAD_KEY;
        }
        block.memory().window(at).putLong(at, value);
        return block.finishWrite();
    }

    /** Each of two peers completes a write, and then reads what the other writes. */
    @JCStressTest
    @Outcome(id = "false, false", expect = Expect.FORBIDDEN, desc = "a write completed before it was in place")
    @Outcome(expect = Expect.ACCEPTABLE)
    @State
    public static class CompletedWrites {
        private static final int PLACES = 1 << 16;
        private static final SharedBlock BLOCK = allocate(PLACES * 128);
        private static final AtomicLong STATES = new AtomicLong();

        private final long number = STATES.incrementAndGet();
        private final int at = (int) (number % PLACES) * 128;

        private boolean writeThenRead(int own, int other) {
            return write(BLOCK, own, number) == Status.OK
                    && BLOCK.memory().window(other).getLong(other) == number;
        }

        @Actor
        public void first(ZZ_Result result) {
            result.r1 = writeThenRead(at, at + 64);
        }

        @Actor
        public void second(ZZ_Result result) {
            result.r2 = writeThenRead(at + 64, at);
        }
    }

    /** A peer writes, over and over, while the owner closes the region and then looks. */
    @JCStressTest
    @Outcome(id = "0", expect = Expect.ACCEPTABLE, desc = "the owner saw the last write that succeeded")
    @Outcome(id = "1", expect = Expect.ACCEPTABLE, desc = "and the one that failed in flight")
    @Outcome(expect = Expect.FORBIDDEN, desc = "a write succeeded, or began, after the close")
    @State
    public static class Generation {
        private final AtomicInteger arrivals = new AtomicInteger();
        private SharedBlock block;
        private long succeeded;
        private long seen;

        @SuppressWarnings("ThreadPriorityCheck") // the other actor may need this core
        private void meet(int count) {
            arrivals.incrementAndGet();
            while (arrivals.get() < count) {
                Thread.yield();
            }
        }

        @Actor
        public void peer() {
            meet(2);
            try {
                ByteBuffer description =
                        ByteBuffer.allocate(SharedBlock.MAX_DESCRIPTION_BYTES).order(ByteOrder.LITTLE_ENDIAN);
                SharedBlock mapped = SharedBlock.open(FILES, description, block.describe(description));
                meet(4);
                while (write(mapped, 0, succeeded + 1) == Status.OK) {
                    succeeded++;
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Actor
        public void owner() {
            block = allocate(Long.BYTES);
            meet(2);
            meet(4);
            block.revoke();
            seen = (long) Segment.LONGS.getVolatile(block.memory().window(0), 0);
        }

        @Arbiter
        public void compare(J_Result result) {
            result.r1 = seen - succeeded;
            block = null;
        }
    }
}
