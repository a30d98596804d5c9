package dev.weft.tests;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.Access.REMOTE_WRITE;
import static dev.weft.Capability.REMOTE_CQ_DATA;
import static dev.weft.Capability.RMA;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weft.Access;
import dev.weft.MemoryRegion;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.RemoteRange;
import dev.weft.RemoteRegion;
import dev.weft.Rma;
import dev.weft.Status;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;

/** Reads and writes. A provider may move a region's first access differently from later ones, so cases repeat. */
@Needs(RMA)
final class RmaCases {
    private RmaCases() {}

    @Rule("4.2")
    @Needs(on = Needs.Scope.RELIABLE)
    static void everySizeIsWrittenAndRead(Rig rig, Side a, Side b) {
        int size = LARGE + 16;
        if (rig.raw) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> b.host().domain.register(blank(size), REMOTE_READ, REMOTE_WRITE))
                    .withMessageContaining("direct");
        }
        ByteBuffer own = rig.raw ? ByteBuffer.allocateDirect(size) : blank(size);
        for (MemoryRegion region :
                List.of(b.host().allocate(size), b.host().domain.register(own, REMOTE_READ, REMOTE_WRITE))) {
            ByteBuffer expected = blank(size);
            for (int length : Payloads.sizesUpTo(LARGE)) {
                ByteBuffer content = payload(length, length);
                int offset = length % 13;
                assertThat(a.write(region.remote(), offset, content).ok())
                        .returns(Operation.WRITE, Op.Result::operation)
                        .returns(length, Op.Result::length)
                        .returns(a.peer(), Op.Result::peer);
                assertSameBytes(region.buffer(), expected.put(offset, content, 0, length));
                assertThat(Side.expect(content, into -> a.read(region.remote(), offset, into))
                                .operation())
                        .isEqualTo(Operation.READ);
            }
        }
    }

    @Rule({"4.2", "1.7"})
    @Needs(on = Needs.Scope.RELIABLE)
    static void everyKindOfBufferWritesAndReads(Rig rig, Side a, Side b) throws IOException {
        int length = 70_001;
        for (MemoryRegion region : RegionCases.directRegions(rig, b.host(), length)) {
            for (BufferKind kind : BufferKind.values()) {
                ByteBuffer content = payload(kind.name().hashCode(), length);
                ByteBuffer from = kind.holding(rig, content);
                ByteBuffer into = (kind.isWritable() ? kind : BufferKind.HEAP).holding(rig, blank(length));
                a.write(region.remote(), 0, from).ok();
                a.read(region.remote(), 0, into).ok();
                BufferKind.assertHolds(from, content);
                BufferKind.assertHolds(into, content);
            }
        }
    }

    @Rule({"4.2", "2.8"})
    static void rangesAreGatheredAndScattered(Rig rig, Side a, Side b) {
        Rma rma = a.endpoint().rma();
        MemoryRegion first = b.host().allocate(2 * LARGE);
        MemoryRegion second = b.host().allocate(LARGE);
        for (int length : new int[] {SMALL, LARGE, SMALL}) {
            ByteBuffer content = payload(length, length);
            List<RemoteRange> ranges = List.of(
                    new RemoteRange(first.remote(), LARGE, 10),
                    new RemoteRange(second.remote(), 3, length - 15),
                    new RemoteRange(first.remote(), 9, 0),
                    new RemoteRange(first.remote(), 1, 5));
            rig.post(op -> rma.write(a.peer(), ranges, Payloads.split(content, 4, 20), 0, Options.NONE, op))
                    .ok();
            assertSameBytes(first.buffer(LARGE, 10), content.slice(0, 10));
            assertSameBytes(second.buffer(3, length - 15), content.slice(10, length - 15));
            assertSameBytes(first.buffer(1, 5), content.slice(length - 5, 5));
            Side.expect(
                    content,
                    into -> rig.post(op -> rma.read(a.peer(), ranges, Payloads.split(into, 11, 11), Options.NONE, op)));
        }
    }

    @Rule("4.6")
    @Needs(value = REMOTE_CQ_DATA, on = Needs.Scope.RELIABLE)
    static void remoteDataMakesACompletionAtTheTarget(Rig rig, Side a, Side b) {
        MemoryRegion region = b.host().allocate(LARGE);
        for (int length : new int[] {SMALL, 0, LARGE, SMALL}) {
            long data = ~(long) length;
            a.write(region.remote(), 0, blank(length), data, Options.NONE).ok();
            rig.post(
                    op -> a.endpoint().rma().writeWithData(a.peer(), region.remote(), 0, payload(1, length), data, op));
            assertThat(b.nextRemoteWrite())
                    .returns(Status.OK, Op.Result::status)
                    .returns(OptionalLong.of(data), Op.Result::data)
                    .returns(length, Op.Result::length)
                    .returns(b.peer(), Op.Result::peer);
            assertSameBytes(region.buffer(0, length), payload(1, length));
        }
    }

    @Rule("4.3")
    static void aBadKeyFailsAlone(Rig rig, Side a, Side b) {
        MemoryRegion region = b.host().allocate(LARGE);
        RemoteRegion wrong = new RemoteRegion(region.remote().key() ^ 1, LARGE);
        for (int length : new int[] {SMALL, LARGE, 0}) {
            a.write(wrong, 0, payload(1, length), 7, Options.DATA).endsAs(Status.BAD_KEY);
            a.read(wrong, 0, blank(length)).endsAs(Status.BAD_KEY);
            Side.expect(blank(LARGE), into -> a.read(region.remote(), 0, into));
        }
        a.assertNoEvent();
    }

    @Rule("4.3")
    static void theTargetChecksTheRangeWhateverTheHandleSays(Rig rig, Side a, Side b) throws IOException {
        for (MemoryRegion region : RegionCases.directRegions(rig, b.host(), LARGE)) {
            RemoteRegion inflated = new RemoteRegion(region.remote().key(), Long.MAX_VALUE);
            for (long[] range :
                    new long[][] {{1, LARGE}, {LARGE, 1}, {1L << 32, 8}, {Long.MAX_VALUE - 3, 8}, {1, LARGE}}) {
                ByteBuffer buffer = payload(1, (int) range[1]);
                a.write(inflated, range[0], buffer).endsAs(Status.OUT_OF_RANGE);
                a.read(inflated, range[0], buffer).endsAs(Status.OUT_OF_RANGE);
                assertSameBytes(buffer, payload(1, (int) range[1]));
                a.read(inflated, LARGE - 1, blank(1)).ok();
            }
            assertSameBytes(region.buffer(), blank(LARGE));
        }
    }

    @Rule("4.3")
    static void oneBadRangeKeepsTheOthersFromBeingWritten(Rig rig, Side a, Side b) {
        MemoryRegion region = b.host().allocate(64);
        List<RemoteRange> ranges =
                List.of(new RemoteRange(region.remote(), 0, 8), new RemoteRange(region.remote(), 60, 8));
        for (int round = 0; round < 2; round++) {
            rig.post(op -> a.endpoint()
                            .rma()
                            .write(a.peer(), ranges, Payloads.split(payload(1, 16)), 0, Options.NONE, op))
                    .endsAs(Status.OUT_OF_RANGE);
            Side.expect(blank(64), into -> a.read(region.remote(), 0, into));
        }
    }

    @Rule("4.3")
    static void eachRightIsGrantedApart(Rig rig, Side a, Side b) {
        for (Access[] access : new Access[][] {{}, {REMOTE_READ}, {REMOTE_WRITE}}) {
            MemoryRegion region = b.host().domain.allocate(SMALL, access);
            boolean readable = List.of(access).contains(REMOTE_READ);
            boolean writable = List.of(access).contains(REMOTE_WRITE);
            for (int round = 0; round < 2; round++) {
                ByteBuffer into = payload(2, SMALL);
                a.write(region.remote(), 0, payload(1, SMALL)).endsAs(writable ? Status.OK : Status.ACCESS_DENIED);
                a.read(region.remote(), 0, into).endsAs(readable ? Status.OK : Status.ACCESS_DENIED);
                assertSameBytes(region.buffer(), writable ? payload(1, SMALL) : blank(SMALL));
                assertSameBytes(into, readable ? blank(SMALL) : payload(2, SMALL));
            }
        }
    }
}
