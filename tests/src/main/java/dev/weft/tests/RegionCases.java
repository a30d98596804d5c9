package dev.weft.tests;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.Access.REMOTE_WRITE;
import static dev.weft.Capability.RMA;
import static dev.weft.Capability.TAGGED;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Access;
import dev.weft.Domain;
import dev.weft.FabricException;
import dev.weft.MemoryRegion;
import dev.weft.RegionOptions;
import dev.weft.RemoteRegion;
import dev.weft.Status;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Opening and closing regions. */
@Needs(RMA)
final class RegionCases {
    private static final int LONG_TRANSFER_BYTES = 16 << 20;

    private RegionCases() {}

    /** An allocated, a registered (big-endian) and a mapped region, all zeros. */
    static List<MemoryRegion> directRegions(Rig rig, Host host, int size) throws IOException {
        return List.of(
                host.allocate(size),
                host.domain.register(
                        ByteBuffer.allocateDirect(size + 8).alignedSlice(8).limit(size), REMOTE_READ, REMOTE_WRITE),
                host.domain.map(rig.file(blank(size)), REMOTE_READ, REMOTE_WRITE));
    }

    @Rule("4.1")
    @Needs(on = Needs.Scope.RELIABLE)
    static void anAllocatedRegionIsZerosThatItsOwnerCanFill(Rig rig, Side a, Side b) {
        MemoryRegion region = b.host().allocate(5000);
        RemoteRegion handle = RemoteRegion.fromBytes(region.remote().toBytes());
        assertThat(List.of(region.sizeBytes(), handle.sizeBytes())).containsOnly(5000L);
        assertThat(region.buffer().order()).isEqualTo(ByteOrder.LITTLE_ENDIAN);
        Side.expect(blank(5000), into -> a.read(handle, 0, into));
        Payloads.fill(region.buffer(4000, 1000), 1);
        Side.expect(payload(1, 1000), into -> a.read(handle, 4000, into));
    }

    @Rule({"4.1", "4.3"})
    static void aRegisteredBufferIsOpenOnlyFromPositionToLimit(Rig rig, Side a, Side b) throws IOException {
        for (BufferKind kind : BufferKind.values()) {
            ByteBuffer buffer = kind.holding(rig, payload(1, SMALL));
            Access[] access = kind.isWritable() ? Access.values() : new Access[] {REMOTE_READ};
            RemoteRegion region = b.host().domain.register(buffer, access).remote();
            Side.expect(payload(1, SMALL), into -> a.read(region, 0, into));
            a.read(region, 1, blank(SMALL)).endsAs(Status.OUT_OF_RANGE);
            a.write(region, 0, payload(2, SMALL)).endsAs(kind.isWritable() ? Status.OK : Status.ACCESS_DENIED);
            BufferKind.assertHolds(buffer, payload(kind.isWritable() ? 2 : 1, SMALL));
        }
    }

    @Rule("4.1")
    static void aMappedFileIsReadAndWritten(Rig rig, Side a, Side b) throws IOException {
        Path file = rig.file(payload(1, 5000));
        RemoteRegion readOnly = b.host().domain.map(file, REMOTE_READ).remote();
        Side.expect(payload(1, 5000), into -> a.read(readOnly, 0, into));
        a.write(readOnly, 0, blank(1)).endsAs(Status.ACCESS_DENIED);
        a.write(b.host().domain.map(file, REMOTE_WRITE).remote(), 0, payload(2, 5000))
                .ok();
        assertSameBytes(ByteBuffer.wrap(Files.readAllBytes(file)), payload(2, 5000));
        Path missing = file.resolveSibling(file.getFileName() + ".missing");
        assertThatThrownBy(() -> b.host().domain.map(missing, REMOTE_READ))
                .isInstanceOf(FabricException.class)
                .hasMessageContaining(missing.toString());
    }

    @Rule("4.1")
    static void everyEndpointOfTheDomainServesItAndNoOther(Rig rig, Side a, Side b) {
        MemoryRegion region = b.host().allocate(SMALL);
        Side second = rig.join(a.host(), a.host().options(), b.host(), b.host().options())
                .a();
        a.write(region.remote(), 0, payload(1, SMALL)).ok();
        Side.expect(payload(1, SMALL), into -> second.read(region.remote(), 0, into));
        b.read(region.remote(), 0, blank(1)).endsAs(Status.BAD_KEY);
    }

    @Rule("4.4")
    static void keysUseAll64BitsUnlessOneIsRequested(Rig rig, Side a, Side b) {
        Domain domain = b.host().domain;
        long[] keys = LongStream.generate(
                        () -> domain.register(blank(1)).remote().key())
                .limit(64)
                .toArray();
        assertThat(keys).doesNotHaveDuplicates();
        assertThat(LongStream.of(keys).reduce(0, (bits, key) -> bits | (key ^ keys[0])))
                .as("bits that vary")
                .isEqualTo(-1);
        RegionOptions requested = RegionOptions.of(REMOTE_READ).key(7);
        domain.register(payload(1, SMALL), requested);
        Side.expect(payload(1, SMALL), into -> a.read(new RemoteRegion(7, SMALL), 0, into));
        assertThatThrownBy(() -> domain.allocate(8, requested))
                .isInstanceOfAny(IllegalArgumentException.class, FabricException.class)
                .hasMessageContaining("key");
    }

    @Rule("4.7")
    static void closingRevokesTheKeyAndLeavesViewsSafe(Rig rig, Side a, Side b) throws IOException {
        for (MemoryRegion region : directRegions(rig, b.host(), SMALL)) {
            RemoteRegion handle = region.remote();
            ByteBuffer view = region.buffer();
            a.write(handle, 0, blank(SMALL)).ok();
            a.write(handle, 0, payload(1, SMALL)).ok();
            region.close();
            region.close();
            a.write(handle, 0, payload(2, SMALL)).endsAs(Status.BAD_KEY, Status.REGION_CLOSED);
            a.read(handle, 0, blank(SMALL)).endsAs(Status.BAD_KEY, Status.REGION_CLOSED);
            assertSameBytes(view, payload(1, SMALL));
            assertThatIllegalStateException().isThrownBy(region::buffer);
        }
    }

    @Rule({"4.7", "2.8"})
    @Needs(depth = 2)
    static void closingFailsAReceiveThatHasAViewAmongItsBuffers(Rig rig, Side a, Side b) {
        MemoryRegion region = b.host().allocate(SMALL);
        ByteBuffer[] scatter = {blank(SMALL), region.buffer()};
        Op doomed = rig.post(op -> b.endpoint().receive(null, scatter, op));
        Op spared = rig.post(op -> b.endpoint().receive(null, new ByteBuffer[] {blank(SMALL)}, op));
        region.close();
        doomed.endsAs(Status.REGION_CLOSED);
        a.send(blank(1));
        spared.ok();
    }

    @Rule("4.7")
    static void aReusedKeyNamesTheNewRegion(Rig rig, Side a, Side b) {
        for (int seed = 0; seed < 3; seed++) {
            try (MemoryRegion region = b.host()
                    .domain
                    .allocate(SMALL, RegionOptions.of(REMOTE_READ).key(7))) {
                Payloads.fill(region.buffer(), seed);
                Side.expect(payload(seed, SMALL), into -> a.read(region.remote(), 0, into));
                Side.expect(payload(seed, SMALL), into -> a.read(region.remote(), 0, into));
            }
        }
    }

    @Rule({"4.7", "1.2"})
    @Needs(when = Needs.When.MANUAL)
    static void closingFailsAPeersTransferPartWay(Rig rig, Side a, Side b) {
        for (boolean writing : new boolean[] {true, false}) {
            byte[] source = new byte[LONG_TRANSFER_BYTES];
            byte[] target = new byte[LONG_TRANSFER_BYTES];
            Arrays.fill(source, (byte) 1);
            byte[] registered = writing ? target : source;
            MemoryRegion region = b.host().domain.register(ByteBuffer.wrap(registered), REMOTE_READ, REMOTE_WRITE);
            Op transfer = writing
                    ? a.write(region.remote(), 0, ByteBuffer.wrap(source))
                    : a.read(region.remote(), 0, ByteBuffer.wrap(target));
            rig.until("the first byte", () -> target[0] == 1);
            region.close();
            boolean wasWhole = Arrays.equals(source, target);
            // The owner reuses its memory, which must neither be overwritten nor reach the peer.
            Arrays.fill(registered, (byte) 2);
            boolean succeeded = transfer.endsAs(Status.OK, Status.REGION_CLOSED, Status.BAD_KEY)
                            .status()
                    == Status.OK;
            a.reach(b);
            assertThat(count(target, 2)).as("the owner's new bytes").isEqualTo(writing ? LONG_TRANSFER_BYTES : 0);
            if (succeeded) {
                assertThat(writing ? wasWhole : count(target, 1) == LONG_TRANSFER_BYTES)
                        .as("a success moved every byte")
                        .isTrue();
            }
        }
    }

    private static int count(byte[] bytes, int value) {
        int count = 0;
        for (byte each : bytes) {
            count += each == value ? 1 : 0;
        }
        return count;
    }

    @Rule({"4.7", "1.2"})
    @Needs(when = Needs.When.MANUAL)
    static void closingCutsALocalTransferShortAndSparesTheConnection(Rig rig, Side a, Side b) {
        for (boolean sendersRegion : new boolean[] {true, false}) {
            byte[] source = new byte[LONG_TRANSFER_BYTES];
            byte[] target = new byte[LONG_TRANSFER_BYTES];
            Arrays.fill(source, (byte) 1);
            ByteBuffer from = ByteBuffer.wrap(source);
            ByteBuffer into = ByteBuffer.wrap(target);
            MemoryRegion region = sendersRegion
                    ? a.host().domain.register(from)
                    : b.host().domain.register(into);
            Op receive = b.receive(into);
            Op send = a.send(from);
            rig.until("the first byte", () -> target[0] == 1);
            region.close();
            Arrays.fill(sendersRegion ? source : target, (byte) 2);
            send.endsAs(Status.OK, Status.REGION_CLOSED);
            boolean received = receive.endsAs(Status.OK, Status.REGION_CLOSED).status() == Status.OK;
            a.reach(b);
            assertThat(count(target, 2)).as("the owner's new bytes").isEqualTo(sendersRegion ? 0 : LONG_TRANSFER_BYTES);
            if (received && sendersRegion) {
                assertThat(count(target, 1)).isEqualTo(LONG_TRANSFER_BYTES);
            }
        }
        a.assertNoEvent();
    }

    @Rule("4.7")
    @Needs(TAGGED)
    static void closingFailsLocalOperationsOnItsViews(Rig rig, Side a, Side b) {
        MemoryRegion region = a.host().allocate(2 * LARGE);
        ByteBuffer view = region.buffer(0, LARGE);
        Op receive = a.receive(view);
        Op send = a.sendTagged(region.buffer(LARGE, LARGE), 1);
        rig.settle();
        region.close();
        receive.endsAs(Status.REGION_CLOSED);
        send.endsAs(Status.REGION_CLOSED);
        b.reach(a);
        a.reach(b);
        assertSameBytes(view, blank(LARGE));
    }
}
