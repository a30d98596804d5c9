package dev.weft.tests;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.Access.REMOTE_WRITE;
import static dev.weft.Capability.ATOMIC;
import static dev.weft.Capability.RMA;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Access;
import dev.weft.AtomicOp;
import dev.weft.Atomics;
import dev.weft.DataType;
import dev.weft.Domain;
import dev.weft.MemoryRegion;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.RemoteRegion;
import dev.weft.Status;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Atomic operations. */
@Needs({RMA, ATOMIC})
final class AtomicCases {
    private static final int ELEMENTS = 61;
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private AtomicCases() {}

    @Rule("4.8")
    static void everyOperationOnEveryTypeMatchesTheModel(Rig rig, Side a, Side b) throws IOException {
        Random random = new Random(1);
        for (MemoryRegion region :
                RegionCases.directRegions(rig, b.host(), 8 * (ELEMENTS + 2)).subList(0, 2)) {
            for (AtomicOp op : AtomicOp.values()) {
                for (DataType type : DataType.values()) {
                    boolean supported = a.endpoint().atomics().query(op, type) != Atomics.Support.NONE;
                    assertThat(supported).as("support for %s on %s", op, type).isEqualTo(op.appliesTo(type));
                    if (supported) {
                        check(a, region, op, type, true, random);
                    }
                    if (supported && !op.compares() && op != AtomicOp.READ) {
                        check(a, region, op, type, false, random);
                    }
                }
            }
        }
    }

    /** Works on all but the first and last element, which share a word with their neighbours if they are small. */
    private static void check(Side a, MemoryRegion region, AtomicOp op, DataType type, boolean fetches, Random random) {
        long[] before = samples(type, ELEMENTS + 2, random);
        long[] operands = samples(type, ELEMENTS, random);
        long[] comparands = samples(type, ELEMENTS, random);
        long[] expected = before.clone();
        for (int i = 0; i < ELEMENTS; i++) {
            expected[i + 1] = AtomicModel.apply(op, type, before[i + 1], operands[i], comparands[i]);
        }
        store(region.buffer(), type, before);
        ByteBuffer o = store(buffer(type, random), type, operands);
        ByteBuffer c = store(buffer(type, random), type, comparands);
        ByteBuffer results = buffer(type, random);
        Atomics atomics = a.endpoint().atomics();
        RemoteRegion remote = region.remote();
        int offset = type.bytes();
        Op posted = a.rig().post(context -> {
            if (op.compares()) {
                return atomics.compare(a.peer(), remote, offset, op, type, o, c, results, Options.NONE, context);
            }
            return fetches
                    ? atomics.fetch(
                            a.peer(),
                            remote,
                            offset,
                            op,
                            type,
                            op == AtomicOp.READ ? null : o,
                            results,
                            Options.NONE,
                            context)
                    : atomics.update(a.peer(), remote, offset, op, type, o, Options.NONE, context);
        });
        Payloads.fill(o, 1);
        Payloads.fill(c, 2);
        assertThat(posted.ok().operation()).isEqualTo(Operation.ATOMIC);
        assertThat(load(region.buffer(), type, ELEMENTS + 2))
                .as("%s on %s", op, type)
                .isEqualTo(expected);
        if (fetches) {
            assertThat(load(results, type, ELEMENTS))
                    .as("the results of %s on %s", op, type)
                    .isEqualTo(Arrays.copyOfRange(before, 1, ELEMENTS + 1));
        }
    }

    private static long[] samples(DataType type, int count, Random random) {
        return LongStream.generate(() -> AtomicModel.sample(type, random))
                .limit(count)
                .toArray();
    }

    private static ByteBuffer buffer(DataType type, Random random) {
        return blank(ELEMENTS * type.bytes() + 3)
                .position(3)
                .order(random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }

    private static ByteBuffer store(ByteBuffer buffer, DataType type, long[] elements) {
        ByteBuffer range = buffer.slice().order(buffer.order());
        IntStream.range(0, elements.length).forEach(i -> AtomicModel.put(range, type, i, elements[i]));
        return buffer;
    }

    private static long[] load(ByteBuffer buffer, DataType type, int count) {
        ByteBuffer range = buffer.slice().order(buffer.order());
        return IntStream.range(0, count)
                .mapToLong(i -> AtomicModel.get(range, type, i))
                .toArray();
    }

    @Rule("4.8")
    static void theShortcutsReturnTheEarlierValue(Rig rig, Side a, Side b) throws IOException {
        Atomics atomics = a.endpoint().atomics();
        for (MemoryRegion region : RegionCases.directRegions(rig, b.host(), 16)) {
            RemoteRegion remote = region.remote();
            assertThat(a.fetchAdd(remote, 8, Long.MAX_VALUE).ok().value()).isZero();
            assertThat(a.fetchAdd(remote, 8, 1).ok().value()).isEqualTo(Long.MAX_VALUE);
            for (long expected : new long[] {0, Long.MIN_VALUE}) {
                assertThat(rig.post(op -> atomics.compareSwap(a.peer(), remote, 8, expected, 5, op))
                                .ok()
                                .value())
                        .isEqualTo(Long.MIN_VALUE);
            }
            assertThat(load(region.buffer(), DataType.INT64, 2)).containsExactly(0, 5);
        }
    }

    @Rule({"4.8", "1.6"})
    static void theLargestArrayAndAnInjectApply(Rig rig, Side a, Side b) {
        Atomics atomics = a.endpoint().atomics();
        int bytes = Atomics.MAX_BYTES;
        MemoryRegion region = b.host().domain.register(ByteBuffer.allocateDirect(bytes), REMOTE_READ, REMOTE_WRITE);
        RemoteRegion remote = region.remote();
        rig.until(
                "room",
                () -> atomics.update(
                        a.peer(), remote, 0, AtomicOp.SUM, DataType.UINT8, payload(1, 8), Options.INJECT, null));
        ByteBuffer earlier = blank(bytes);
        ByteBuffer comparands = blank(bytes).put(0, payload(1, 8), 0, 8);
        rig.post(op -> atomics.compare(
                        a.peer(),
                        remote,
                        0,
                        AtomicOp.SWAP_IF_EQUAL,
                        DataType.UINT8,
                        payload(2, bytes),
                        comparands,
                        earlier,
                        Options.NONE,
                        op))
                .ok();
        assertSameBytes(earlier, comparands);
        assertSameBytes(region.buffer(), payload(2, bytes));
    }

    @Rule({"4.8", "4.3"})
    static void aBadAtomicFailsAloneAndChangesNothing(Rig rig, Side a, Side b) {
        Domain domain = b.host().domain;
        MemoryRegion region = b.host().allocate(16);
        RemoteRegion heap =
                domain.register(blank(16), REMOTE_READ, REMOTE_WRITE).remote();
        for (int round = 0; round < 2; round++) {
            a.fetchAdd(region.remote(), 4, 1).endsAs(Status.MISALIGNED);
            a.fetchAdd(heap, 0, 1).endsAs(Status.MISALIGNED);
            a.fetchAdd(region.remote(), 16, 1).endsAs(Status.OUT_OF_RANGE);
            a.fetchAdd(new RemoteRegion(~region.remote().key(), 16), 0, 1).endsAs(Status.BAD_KEY);
            Side.expect(blank(16), into -> a.read(region.remote(), 0, into));
        }
    }

    @Rule("4.3")
    static void changingNeedsTheRightToWriteAndFetchingTheRightToRead(Rig rig, Side a, Side b) {
        Atomics atomics = a.endpoint().atomics();
        for (Access access : List.of(REMOTE_READ, REMOTE_WRITE)) {
            RemoteRegion region = b.host().domain.allocate(8, access).remote();
            for (int round = 0; round < 2; round++) {
                rig.post(op -> atomics.fetch(
                                a.peer(), region, 0, AtomicOp.READ, DataType.INT64, null, blank(8), Options.NONE, op))
                        .endsAs(access == REMOTE_READ ? Status.OK : Status.ACCESS_DENIED);
                rig.post(op -> atomics.update(
                                a.peer(), region, 0, AtomicOp.SUM, DataType.INT64, blank(8), Options.NONE, op))
                        .endsAs(access == REMOTE_WRITE ? Status.OK : Status.ACCESS_DENIED);
                a.fetchAdd(region, 0, 1).endsAs(Status.ACCESS_DENIED);
            }
        }
    }

    @Rule("4.9")
    static void peersAndTheOwnerLoseNoUpdate(Rig rig, Side a, Side b) {
        Host other = rig.host();
        Side c = rig.join(other, other.options(), b.host(), b.host().options()).a();
        MemoryRegion region = b.host().allocate(8);
        long byOwner = addAsOwnerDuring(rig, region, () -> {
            List<Op> adds = IntStream.range(0, 400)
                    .mapToObj(i -> (i % 2 == 0 ? a : c).fetchAdd(region.remote(), 0, 1))
                    .toList();
            assertThat(adds.stream().map(add -> add.ok().value())).doesNotHaveDuplicates();
        });
        assertThat(region.buffer().getLong(0)).isEqualTo(400 + byOwner);
    }

    /** Keeps adding 1 to the region's first element on another thread, and returns how often. */
    static long addAsOwnerDuring(Rig rig, MemoryRegion region, Runnable work) {
        ByteBuffer view = region.buffer();
        AtomicBoolean stop = new AtomicBoolean();
        AtomicLong adds = new AtomicLong();
        Rig.Task owner = rig.start(() -> {
            while (!stop.get()) {
                long _ = (long) LONGS.getAndAdd(view, 0, 1L);
                if (adds.incrementAndGet() % 1000 == 0) {
                    LockSupport.parkNanos(1);
                }
            }
        });
        try {
            rig.until("the owner to start", () -> adds.get() > 0);
            work.run();
        } finally {
            stop.set(true);
        }
        owner.join();
        return adds.get();
    }
}
