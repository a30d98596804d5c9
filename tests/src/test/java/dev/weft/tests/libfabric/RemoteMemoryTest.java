package dev.weft.tests.libfabric;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.Access.REMOTE_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Event;
import dev.weft.MemoryRegion;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.RegionOptions;
import dev.weft.RemoteRange;
import dev.weft.RemoteRegion;
import dev.weft.Rma;
import dev.weft.Status;
import dev.weft.tests.libfabric.WeftSide.Done;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads and writes between Weft and real libfabric. */
class RemoteMemoryTest {
    private static final long KEY = 0x7122_3344_5566_7788L;
    private static final int REGION_BYTES = 3 << 20;
    private static final int[] SIZES = {0, 1, 4096, 65_537, 2 << 20};
    private static final RemoteRegion C_REGION = new RemoteRegion(KEY, REGION_BYTES);

    private static MemoryRegion allocate(Pair pair) {
        return pair.weft.domain.allocate(
                REGION_BYTES, RegionOptions.of(REMOTE_READ, REMOTE_WRITE).key(KEY));
    }

    @ParameterizedTest
    @MethodSource(Pair.ALL)
    void libfabricWritesAndReadsAWeftRegion(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            MemoryRegion region = allocate(pair);
            for (int size : SIZES) {
                pair.c.tell("write id=" + (size + 1) + " key=" + KEY + " ranges=100+" + size + " ack=1");
                assertThat(pair.c.outcome(size + 1)).isEqualTo("done");
                assertThat(region.buffer(100, size)).isEqualTo(Payload.of(size + 1, size));
                assertThat(region.buffer(100 + size, 1).get()).isZero();

                pair.c.tell("read id=7 key=" + KEY + " ranges=99+" + size);
                assertThat(pair.c.outcome(7)).isEqualTo(Payload.arrived(region.buffer(99, size)));
            }
            assertThat(pair.weft.endsSoon(Operation.REMOTE_WRITE)).isFalse();

            pair.c.tell("write id=8 key=" + KEY + " ranges=900+10,0+20,500+30,200000+70000 data=77");
            assertThat(pair.weft.awaitOk(Operation.REMOTE_WRITE))
                    .extracting(Done::data, Done::length, Done::peer)
                    .containsExactly(77L, 70_060, pair.peer);
            assertThat(Payload.joined(
                            region.buffer(900, 10),
                            region.buffer(0, 20),
                            region.buffer(500, 30),
                            region.buffer(200_000, 70_000)))
                    .isEqualTo(Payload.joined(Payload.of(8, 70_060)));

            pair.c.tell("read id=9 key=" + KEY + " ranges=900+10,0+20,500+30,200000+70000");
            assertThat(pair.c.outcome(9)).isEqualTo(Payload.arrived(Payload.of(8, 70_060)));
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.ALL)
    void weftReadsAndWritesALibfabricRegion(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            Rma rma = pair.endpoint.rma();
            pair.c.register(KEY, REGION_BYTES);
            ByteBuffer initial = Payload.of(KEY, REGION_BYTES);
            for (int size : SIZES) {
                ByteBuffer buffer = ByteBuffer.allocateDirect(size);
                rma.read(pair.peer, C_REGION, 99, buffer, "read");
                pair.weft.awaitOk("read");
                assertThat(buffer).isEqualTo(initial.slice(99, size));
            }
            for (int size : SIZES) {
                ByteBuffer bytes = Payload.of(size, size);
                rma.write(pair.peer, C_REGION, 100, bytes, 0, size, 0, Options.DELIVERY_COMPLETE, "write");
                pair.weft.awaitOk("write");
                assertThat(pair.c.regionHash(100, size + 1))
                        .isEqualTo(Payload.hash(bytes, initial.slice(100 + size, 1)));
            }
            assertThat(pair.c.hasPrinted("written")).isFalse();

            List<RemoteRange> ranges = List.of(
                    new RemoteRange(C_REGION, 900, 10),
                    new RemoteRange(C_REGION, 0, 20),
                    new RemoteRange(C_REGION, 500, 30),
                    new RemoteRange(C_REGION, 200_000, 70_000));
            ByteBuffer bytes = Payload.of(8, 70_060);
            rma.write(pair.peer, ranges, new ByteBuffer[] {bytes}, 77, Options.DATA, "gather");
            assertThat(pair.c.await("written ")).isEqualTo("data=77");
            assertThat(pair.c.regionHash(500, 30)).isEqualTo(Payload.hash(bytes.slice(30, 30)));
            pair.weft.awaitOk("gather");

            ByteBuffer[] halves = {ByteBuffer.allocate(35_000), ByteBuffer.allocateDirect(35_060)};
            rma.read(pair.peer, ranges, halves, Options.NONE, "scatter");
            pair.weft.awaitOk("scatter");
            assertThat(Payload.joined(halves)).isEqualTo(Payload.joined(bytes));
        }
    }

    /** Acknowledgements and read responses have no ids, so each must find its operation by order alone. */
    @ParameterizedTest
    @MethodSource(Pair.ALL)
    void manyReadsAndWritesInFlightBothWaysEachGetTheirOwnAnswer(Flavour flavour) throws Exception {
        int count = 20;
        int half = REGION_BYTES / 2;
        try (Pair pair = new Pair(flavour)) {
            MemoryRegion region = allocate(pair);
            ByteBuffer initial = Payload.of(KEY, REGION_BYTES);
            region.buffer().put(initial.duplicate());
            pair.c.register(KEY, REGION_BYTES);
            ByteBuffer[] buffers = new ByteBuffer[count];
            for (int i = 0; i < count; i++) {
                buffers[i] = ByteBuffer.allocateDirect(i % 2 == 0 ? half - i : i);
                pair.endpoint.rma().read(pair.peer, C_REGION, i, buffers[i], i);
                pair.endpoint.rma().write(pair.peer, C_REGION, half + 8 * i, Payload.of(i, 8), 100 + i);
                pair.c.tell("read id=" + i + " key=" + KEY + " ranges=" + i + "+" + buffers[i].limit());
                pair.c.tell("write id=" + (100 + i) + " key=" + KEY + " ranges=" + (half + 8 * i) + "+8 ack=1");
            }
            for (int i = 0; i < count; i++) {
                ByteBuffer expected = initial.slice(i, buffers[i].limit());
                pair.weft.awaitOk(i);
                assertThat(buffers[i]).isEqualTo(expected);
                assertThat(pair.c.outcome(i)).isEqualTo(Payload.arrived(expected));
                pair.weft.awaitOk(100 + i);
                assertThat(pair.c.regionHash(half + 8 * i, 8)).isEqualTo(Payload.hash(Payload.of(i, 8)));
                assertThat(pair.c.outcome(100 + i)).isEqualTo("done");
                assertThat(region.buffer(half + 8 * i, 8)).isEqualTo(Payload.of(100 + i, 8));
            }
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.ALL)
    void aFlushEndsOnlyWhenLibfabricHasAllThatCameBefore(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            pair.c.register(KEY, REGION_BYTES);
            pair.checkAlive();
            pair.endpoint.rma().inject(pair.peer, C_REGION, 10, Payload.of(2, 16));
            pair.endpoint.inject(pair.peer, Payload.of(1, 8));
            pair.endpoint.flush(pair.peer, "flush");
            assertThat(pair.weft.endsSoon("flush")).isFalse();
            pair.c.tell("receive id=1 length=8");
            pair.weft.awaitOk("flush");
            assertThat(pair.c.regionHash(10, 16)).isEqualTo(Payload.hash(Payload.of(2, 16)));
            assertThat(pair.c.hasPrinted("written")).isFalse();
            pair.checkAlive();
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.ALL)
    void atomicsAreUnsupportedAndTheConnectionLives(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            pair.c.register(KEY, REGION_BYTES);
            pair.endpoint.atomics().fetchAdd(pair.peer, C_REGION, 0, 1, "add");
            assertThat(pair.weft.await("add").status()).isEqualTo(Status.UNSUPPORTED);
            pair.checkAlive();
            assertThat(pair.c.regionHash(0, 8)).isEqualTo(Payload.hash(Payload.of(KEY, 8)));
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void libfabricEndsTheConnectionAtABadKeyAndThePeerWorksAfterwards(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            pair.c.register(KEY, REGION_BYTES);
            pair.endpoint.rma().write(pair.peer, new RemoteRegion(KEY + 1, 8), 0, Payload.of(1, 8), "write");
            assertThat(pair.weft.await("write").status()).isIn(Status.PEER_CLOSED, Status.PEER_FAILED);
            assertThat(pair.weft.events.poll()).isNotNull();
            assertThat(pair.c.regionHash(0, 8)).isEqualTo(Payload.hash(Payload.of(KEY, 8)));
            pair.checkAlive();
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void weftEndsTheConnectionAtABadAccessAndNamesIt(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            MemoryRegion region =
                    pair.weft.domain.allocate(64, RegionOptions.of(REMOTE_READ).key(5));
            checkRefused(pair, "read id=1 key=6 ranges=0+8", Status.BAD_KEY);
            checkRefused(pair, "read id=1 key=5 ranges=0+8,60+8", Status.OUT_OF_RANGE);
            checkRefused(pair, "write id=1 key=5 ranges=0+8 ack=1", Status.ACCESS_DENIED);
            assertThat(region.buffer()).isEqualTo(ByteBuffer.allocate(64));
            pair.checkAlive();
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.MSG)
    void aBadKeyAtEitherEndEndsAMsgConnection(Flavour flavour) throws Exception {
        try (Pair pair = new Pair(flavour)) {
            checkRefused(pair, "write id=1 key=6 ranges=0+8 ack=1", Status.BAD_KEY);
            pair.c.await("shutdown");
        }
        try (Pair pair = new Pair(flavour)) {
            pair.endpoint.rma().read(pair.peer, C_REGION, 0, ByteBuffer.allocate(8), "read");
            assertThat(pair.weft.await("read").status()).isIn(Status.PEER_CLOSED, Status.PEER_FAILED);
        }
    }

    private static void checkRefused(Pair pair, String command, Status why) throws InterruptedException {
        pair.c.tell(command);
        assertThat(pair.c.outcome(1)).isEqualTo("failed");
        assertThat(pair.weft.event(Event.PeerFailed.class).cause()).hasMessageContaining(why.description());
    }
}
