package dev.weft.verbs;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.Access.REMOTE_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weft.AtomicOp;
import dev.weft.Atomics;
import dev.weft.Capability;
import dev.weft.DataType;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.MemoryRegion;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.RegionOptions;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.Statistics;
import dev.weft.Status;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What raw MSG endpoints do beyond the conformance kit's rules. */
class MsgIT {
    private static final Info RXE = Guest.info(EndpointType.MSG, Guest.RXE);
    private static final Info SIW = Guest.info(EndpointType.MSG, Guest.SIW);

    private static ByteBuffer noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return ByteBuffer.wrap(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {Guest.RXE, Guest.SIW})
    void aDepthBeyondTheDevicesIsClamped(String device) {
        int beyondBoth = 1 << 16;
        Info deep = Fabrics.discover(Guest.hints(Hints.of(EndpointType.MSG), device)
                        .set(VerbsProvider.QUEUE_DEPTH, beyondBoth)
                        .set(Settings.SEND_LIMIT, beyondBoth)
                        .set(Settings.RECEIVE_LIMIT, beyondBoth))
                .best();
        try (End.Pair pair = End.Pair.connect(deep)) {
            ByteBuffer into = ByteBuffer.allocate(8);
            pair.b().endpoint.receive(into, "in");
            pair.a().endpoint.send(pair.a().peer(), noise(8), "out");
            pair.b().ok("in");
            assertThat(into).isEqualTo(noise(8));
        }
    }

    @Test
    void twoDriversMoveRegionsInPlaceInOneProcess() {
        int size = 100_000;
        try (End.Pair rxe = End.Pair.connect(RXE);
                End.Pair siw = End.Pair.connect(SIW)) {
            for (End.Pair pair : List.of(rxe, siw, rxe)) {
                End a = pair.a();
                End b = pair.b();
                ByteBuffer from = a.domain.allocate(size + 3).buffer(3, size).put(0, noise(size), 0, size);
                MemoryRegion target = b.domain.allocate(2L * size, REMOTE_READ, REMOTE_WRITE);
                b.endpoint.receive(target.buffer(0, size), "in");
                assertThat(b.endpoint.cancel("in"))
                        .as("the device has the buffer")
                        .isFalse();
                a.endpoint.send(a.peer(), from, 0, size, 0, Options.TRANSMIT_COMPLETE, "out");
                a.endpoint.rma().write(a.peer(), target.remote(), size, from, "write");
                a.endpoint.flush(a.peer(), "flush");
                List.of("flush", "out", "write").forEach(a::ok);
                assertThat(b.ok("in").length()).isEqualTo(size);
                assertThat(List.of(target.buffer(0, size), target.buffer(size, size)))
                        .containsOnly(noise(size));
                ByteBuffer back = a.domain.allocate(size, REMOTE_WRITE).buffer();
                a.endpoint.rma().read(a.peer(), target.remote(), size, back, "read");
                a.ok("read");
                assertThat(back).isEqualTo(noise(size));
            }
        }
    }

    @Test
    void immediateDataHas32BitsAndAWriteWithItUsesAReceive() {
        try (End.Pair pair = End.Pair.connect(RXE)) {
            End a = pair.a();
            End b = pair.b();
            MemoryRegion region = b.domain.allocate(64, REMOTE_WRITE);
            List.of("first", "second", "third").forEach(name -> b.endpoint.receive(ByteBuffer.allocate(8), name));
            a.endpoint.send(a.peer(), noise(8), 0, 8, 1L << 32, Options.DATA, "wide");
            a.endpoint.send(a.peer(), noise(8), 0, 8, 0xfedcba98L, Options.DATA, "send");
            a.endpoint.rma().writeWithData(a.peer(), region.remote(), 4, noise(60), 7, "write");
            a.endpoint.send(a.peer(), noise(3), "plain");
            assertThat(a.await("wide").cause()).contains("32 bits");
            assertThat(b.ok("first")).isEqualTo(new End.Result(Operation.RECEIVE, Status.OK, 8, 0xfedcba98L, 0, ""));
            assertThat(b.ok("second")).isEqualTo(new End.Result(Operation.REMOTE_WRITE, Status.OK, 60, 7L, 0, ""));
            assertThat(b.ok("third")).isEqualTo(new End.Result(Operation.RECEIVE, Status.OK, 3, null, 0, ""));
            assertThat(a.endpoint.statistics().traffic()).isEqualTo(new Statistics.Traffic(2, 0, 71, 0, 0));
            assertThat(b.endpoint.statistics().peers())
                    .singleElement()
                    .returns(Statistics.State.CONNECTED, Statistics.OfPeer::state)
                    .returns(new Statistics.Traffic(0, 2, 0, 11, 0), Statistics.OfPeer::traffic);
            assertThat(region.buffer(4, 60)).isEqualTo(noise(60));
        }
    }

    @Test
    void aConnectionAndItsEndAreFlightEvents(@TempDir Path folder) throws IOException {
        try (Recording recording = new Recording()) {
            recording.start();
            End.Pair.connect(RXE).close();
            recording.dump(folder.resolve("events"));
        }
        assertThat(RecordingFile.readAllEvents(folder.resolve("events")))
                .extracting(event -> event.getEventType().getName())
                .containsExactlyInAnyOrder(
                        "dev.weft.Connected", "dev.weft.Connected", "dev.weft.Disconnected", "dev.weft.Disconnected");
    }

    @Test
    void iwarpRefusesWhatItLacks() {
        assertThat(SIW.offer().capabilities()).doesNotContain(Capability.ATOMIC);
        try (End.Pair pair = End.Pair.connect(SIW)) {
            End a = pair.a();
            a.endpoint.send(a.peer(), noise(8), 0, 8, 1, Options.DATA, "data");
            assertThat(a.await("data").cause()).contains("iWARP carries no remote data");
        }
    }

    @Test
    void theDevicesAtomicsWorkOnOneWord() {
        try (End.Pair pair = End.Pair.connect(RXE)) {
            End a = pair.a();
            MemoryRegion region = pair.b().domain.allocate(32, REMOTE_READ, REMOTE_WRITE);
            RemoteRegion remote = region.remote();
            region.buffer().putLong(8, 40);
            Atomics atomics = a.endpoint.atomics();
            atomics.fetchAdd(a.peer(), remote, 8, 2, "add");
            atomics.compareSwap(a.peer(), remote, 8, 41, 5, "miss");
            atomics.compareSwap(a.peer(), remote, 8, 42, -1, "hit");
            ByteBuffer read = ByteBuffer.allocate(8);
            atomics.fetch(a.peer(), remote, 8, AtomicOp.READ, DataType.INT64, null, read, Options.NONE, "read");
            assertThat(List.of("add", "miss", "hit").stream()
                            .map(name -> a.ok(name).value()))
                    .containsExactly(40L, 42L, 42L);
            a.ok("read");
            assertThat(List.of(read.getLong(0), region.buffer().getLong(8))).containsOnly(-1L);

            assertThat(atomics.query(AtomicOp.SUM, DataType.UINT64)).isEqualTo(Atomics.Support.NATIVE);
            assertThat(atomics.query(AtomicOp.SUM, DataType.INT32)).isEqualTo(Atomics.Support.NONE);
            atomics.update(a.peer(), remote, 0, AtomicOp.MAX, DataType.INT64, noise(8), Options.NONE, "max");
            atomics.fetchAdd(a.peer(), remote, 4, 1, "odd");
            assertThat(a.await("max").status()).isEqualTo(Status.UNSUPPORTED);
            assertThat(a.await("odd").status()).isEqualTo(Status.MISALIGNED);
        }
    }

    @Test
    void aRefusedAccessEndsTheConnectionAtBothEnds() {
        try (End.Pair pair = End.Pair.connect(RXE)) {
            End a = pair.a();
            End b = pair.b();
            a.endpoint.receive(ByteBuffer.allocate(8), "pending");
            b.endpoint.receive(ByteBuffer.allocate(8), "pending");
            MemoryRegion readOnly = b.domain.allocate(8, REMOTE_READ);
            a.endpoint.rma().write(a.peer(), readOnly.remote(), 0, noise(8), "write");
            assertThat(a.await("write").status()).isEqualTo(Status.ACCESS_DENIED);
            assertThat(a.await("pending").status()).isEqualTo(Status.PEER_FAILED);
            assertThat(a.next(Event.PeerFailed.class).cause()).hasMessageContaining("remote access error");
            assertThat(b.await("pending").status()).isIn(Status.PEER_FAILED, Status.PEER_CLOSED);
            assertThat(readOnly.buffer().getLong(0)).isZero();
        }
    }

    @Test
    void messagesMoveUpPastACancelledReceive() {
        for (Info info : List.of(RXE, SIW)) {
            try (End.Pair pair = End.Pair.connect(info)) {
                End a = pair.a();
                End b = pair.b();
                ByteBuffer cancelled = ByteBuffer.allocate(100);
                ByteBuffer kept = ByteBuffer.allocate(100);
                b.endpoint.receive(cancelled, "cancelled");
                b.endpoint.receive(kept, "kept");
                assertThat(b.endpoint.cancel("cancelled")).isTrue();
                a.endpoint.inject(a.peer(), noise(100));
                a.endpoint.send(a.peer(), noise(50), 0, 50, 0, Options.TRANSMIT_COMPLETE, "second");
                a.ok("second");
                b.ok("kept");
                ByteBuffer late = ByteBuffer.allocate(20);
                b.endpoint.receive(late, "late");
                assertThat(b.await("late").status()).isEqualTo(Status.TRUNCATED);
                assertThat(List.of(cancelled, kept, late))
                        .containsExactly(
                                ByteBuffer.allocate(100), noise(100), noise(50).limit(20));
            }
        }
    }

    @Test
    void closingARegionTakesItsBufferBackFromTheDevice() {
        try (End.Pair pair = End.Pair.connect(RXE)) {
            End b = pair.b();
            MemoryRegion region = b.domain.allocate(64);
            b.endpoint.receive(region.buffer(), "in");
            region.close();
            assertThat(b.await("in").status()).isEqualTo(Status.REGION_CLOSED);
            b.next(Event.PeerFailed.class);
            pair.a().next(Event.Disconnected.class);
            assertThatIllegalArgumentException()
                    .isThrownBy(() ->
                            b.domain.allocate(8, RegionOptions.of(REMOTE_READ).key(7)))
                    .withMessageContaining("chooses their keys");
        }
    }

    @Test
    void moreSendsThanTheQueueHoldsArriveInOrder() {
        int count = 30;
        Hints shallow = RXE.hints().set(VerbsProvider.QUEUE_DEPTH, 8);
        try (End.Pair pair = End.Pair.connect(Fabrics.discover(shallow).best())) {
            End a = pair.a();
            End b = pair.b();
            for (int i = 0; i < count; i++) {
                assertThat(a.endpoint.inject(a.peer(), ByteBuffer.allocate(4).putInt(0, i)))
                        .isTrue();
            }
            ByteBuffer into = ByteBuffer.allocate(4);
            for (int i = 0; i < count; i++) {
                b.endpoint.receive(into, "in");
                b.ok("in");
                assertThat(into.getInt(0)).isEqualTo(i);
            }
        }
    }
}
