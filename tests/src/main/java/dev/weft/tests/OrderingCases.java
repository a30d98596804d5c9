package dev.weft.tests;

import static dev.weft.Capability.ATOMIC;
import static dev.weft.Capability.REMOTE_CQ_DATA;
import static dev.weft.Capability.RMA;
import static dev.weft.Capability.TAGGED;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Capability;
import dev.weft.MemoryRegion;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.RemoteRegion;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Completion levels, fences, flushes, and the order of writes. */
final class OrderingCases {
    private OrderingCases() {}

    @Rule("3.1")
    static void deliveryCompleteMeansThatTheBufferHoldsTheBytes(Rig rig, Side a, Side b) {
        for (int length : new int[] {SMALL, 60_000, LARGE}) {
            ByteBuffer into = ByteBuffer.allocateDirect(length);
            Op receive = b.receive(into);
            a.send(payload(1, length), Options.DELIVERY_COMPLETE)
                    .whenDone(result -> assertSameBytes(into, payload(1, length)))
                    .ok();
            receive.ok();
        }
    }

    @Rule("3.1")
    @Needs(when = Needs.When.MANUAL)
    static void theStrongerLevelsWaitForThePeer(Rig rig, Side a, Side b) {
        a.reach(b);
        for (Options level : List.of(Options.TRANSMIT_COMPLETE, Options.DELIVERY_COMPLETE)) {
            b.host().polled = false;
            Op send = a.send(payload(1, SMALL), level);
            send.staysPending();
            b.host().polled = true;
            send.ok();
            b.expect(payload(1, SMALL));
        }
    }

    @Rule("3.2")
    @Needs(
            value = {Capability.FENCE, TAGGED},
            depth = 3)
    static void aFenceHoldsItselfAndLaterOperations(Rig rig, Side a, Side b) {
        Op fenced = b.receive(blank(SMALL));
        Op later = b.receive(blank(SMALL));
        a.sendTagged(payload(1, LARGE), 1);
        a.send(blank(1), Options.FENCE);
        a.send(blank(2));
        b.awaitUnexpected(1);
        fenced.staysPending();
        b.expectTagged(payload(1, LARGE), 1, 0);
        assertThat(fenced.ok().length()).isEqualTo(1);
        assertThat(later.ok().length()).isEqualTo(2);
    }

    @Rule("3.2")
    @Needs(value = Capability.FENCE, on = Needs.Scope.RDM, depth = 3)
    static void aFenceLeavesOtherPeersAlone(Rig rig, Side a, Side b) {
        a.send(payload(1, LARGE));
        Op fenced = a.send(payload(2, SMALL), Options.FENCE);
        Side c = rig.dial(a.endpoint().address(), options -> options);
        rig.side(a.host(), a.endpoint(), c.endpoint().address()).reach(c);
        assertThat(fenced.isDone()).isFalse();
        b.expect(payload(1, LARGE));
        b.expect(payload(2, SMALL));
    }

    @Rule("3.2")
    @Needs(
            value = {Capability.FENCE, RMA},
            depth = 3)
    static void aFenceOrdersReadsAndWrites(Rig rig, Side a, Side b) {
        RemoteRegion region = b.host().allocate(LARGE).remote();
        for (int round = 0; round < 3; round++) {
            ByteBuffer into = blank(LARGE);
            a.write(region, 0, payload(round, LARGE));
            Op read = rig.post(op -> a.endpoint().rma().read(a.peer(), region, 0, into, 0, LARGE, Options.FENCE, op));
            a.write(region, LARGE - 8, blank(8), 0, Options.FENCE).ok();
            read.ok();
            assertSameBytes(into, payload(round, LARGE));
        }
    }

    @Rule("3.3")
    @Needs(depth = 2)
    static void aFlushWaitsForEarlierSends(Rig rig, Side a, Side b) {
        assertThat(a.flush().ok().operation()).isEqualTo(Operation.FLUSH);
        a.send(payload(1, LARGE), Options.QUIET);
        Op flush = a.flush();
        flush.staysPending();
        ByteBuffer into = ByteBuffer.allocateDirect(LARGE);
        flush.whenDone(result -> assertSameBytes(into, payload(1, LARGE)));
        b.receive(into).ok();
        flush.ok();
    }

    @Rule({"3.3", "1.6"})
    @Needs(RMA)
    static void afterAFlushInjectedWritesAreInPlace(Rig rig, Side a, Side b) {
        MemoryRegion region = b.host().allocate(100 * 8);
        ByteBuffer all = payload(1, 100 * 8);
        ByteBuffer view = region.buffer();
        ByteBuffer reused = blank(8);
        for (int offset = 0; offset < all.limit(); offset += 8) {
            a.write(region.remote(), offset, reused.put(0, all, offset, 8), 0, Options.INJECT);
        }
        a.flush().whenDone(result -> assertSameBytes(view, all)).ok();
    }

    @Rule("4.5")
    @Needs(
            value = {RMA, ATOMIC},
            depth = 3)
    static void aSmallWriteOrAtomicNeverPassesALargeWrite(Rig rig, Side a, Side b) throws IOException {
        for (MemoryRegion region : RegionCases.directRegions(rig, b.host(), LARGE + 7)) {
            for (int round = 0; round < 2; round++) {
                ByteBuffer expected =
                        payload(round, LARGE + 7).order(region.buffer().order());
                a.write(region.remote(), 0, payload(round, LARGE + 7));
                Op small = a.write(region.remote(), LARGE - 9, payload(9, 8));
                assertThat(a.fetchAdd(region.remote(), LARGE - 1, 0).ok().value())
                        .isEqualTo(expected.getLong(LARGE - 1));
                small.ok();
                assertSameBytes(region.buffer(), expected.put(LARGE - 9, payload(9, 8), 0, 8));
            }
        }
    }

    @Rule("4.5")
    @Needs(
            value = {RMA, REMOTE_CQ_DATA},
            depth = 2)
    static void aSendOrRemoteDataIsSeenOnlyAfterEarlierWrites(Rig rig, Side a, Side b) throws IOException {
        RemoteRegion flag = b.host().allocate(8).remote();
        a.write(flag, 0, blank(8)).ok();
        for (MemoryRegion region : RegionCases.directRegions(rig, b.host(), LARGE)) {
            a.write(region.remote(), 0, payload(1, LARGE));
            a.inject(blank(0));
            b.expect(blank(0));
            assertSameBytes(region.buffer(), payload(1, LARGE));
            a.write(region.remote(), 0, payload(2, LARGE));
            a.write(flag, 0, blank(8), 5, Options.DATA);
            b.nextRemoteWrite();
            assertSameBytes(region.buffer(), payload(2, LARGE));
        }
    }
}
