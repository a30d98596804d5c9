package dev.weft.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weft.Access;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.MemoryRegion;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.RemoteRegion;
import dev.weft.SharedKey;
import dev.weft.Status;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the conformance kit cannot see of RDM: that the device moves the bytes, and what it costs. */
class RdmIT {
    private static final int LARGE = RcMemory.MIN_OPENED_BYTES + 4099;

    private static ByteBuffer filled(ByteBuffer buffer, int seed) {
        byte[] bytes = new byte[buffer.capacity()];
        new Random(seed).nextBytes(bytes);
        return buffer.put(0, bytes);
    }

    private static ByteBuffer buffer(RdmEnd end, boolean inRegion) {
        return inRegion ? end.region(LARGE).buffer(0, LARGE) : ByteBuffer.allocate(LARGE);
    }

    /** The first write learns the region's description, and the second connects the lane. */
    private static void meet(RdmEnd from, RdmEnd to, RemoteRegion region) {
        for (int i = 0; i < 2; i++) {
            from.endpoint.rma().write(from.peer(to), region, 0, ByteBuffer.allocate(8), null);
            assertThat(from.next(to)).isEqualTo(Status.OK);
        }
    }

    @ParameterizedTest
    @CsvSource({"rxe0,true", "rxe0,false", "siw0,true", "siw0,false"})
    void readsAndWritesNeedNoWorkByTheTarget(String device, boolean inRegion) {
        try (RdmEnd from = new RdmEnd(device);
                RdmEnd to = new RdmEnd(device)) {
            MemoryRegion region = to.region(LARGE + 3, Access.values());
            meet(from, to, region.remote());
            ByteBuffer written = filled(buffer(from, inRegion), 1);
            ByteBuffer read = buffer(from, inRegion);

            from.endpoint.rma().write(from.peer(to), region.remote(), 3, written, null);
            from.endpoint.rma().read(from.peer(to), region.remote(), 3, read, null);

            assertThat(List.of(from.next(), from.next())).containsOnly(Status.OK);
            assertThat(region.buffer(3, LARGE)).isEqualTo(written).isEqualTo(read);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {Guest.RXE, Guest.SIW})
    void aKeyThatHasJustClosedFailsAloneAndRdmaGoesOn(String device) {
        try (RdmEnd from = new RdmEnd(device);
                RdmEnd to = new RdmEnd(device)) {
            MemoryRegion kept = to.region(64, Access.values());
            MemoryRegion closed = to.region(64, Access.values());
            meet(from, to, kept.remote());
            meet(from, to, closed.remote());
            closed.close();
            ByteBuffer written = filled(ByteBuffer.allocate(64), 2);

            from.endpoint.rma().write(from.peer(to), closed.remote(), 0, written, null);
            from.endpoint.rma().write(from.peer(to), kept.remote(), 0, written, null);

            assertThat(List.of(from.next(to), from.next(to))).containsExactly(Status.BAD_KEY, Status.OK);
            assertThat(kept.buffer(0, 64)).isEqualTo(written);
            assertThat(from.endpoint.events().poll()).isNull();
            meet(from, to, kept.remote());
            from.endpoint.rma().write(from.peer(to), kept.remote(), 0, written, null);
            assertThat(from.next()).isEqualTo(Status.OK);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {Guest.RXE, Guest.SIW})
    void aWriteBeforeOneThatIsRefusedIsNotAppliedAgain(String device) {
        try (RdmEnd from = new RdmEnd(device);
                RdmEnd to = new RdmEnd(device)) {
            MemoryRegion kept = to.region(8, Access.values());
            MemoryRegion closed = to.region(8, Access.values());
            meet(from, to, kept.remote());
            meet(from, to, closed.remote());
            closed.close();
            ByteBuffer word = kept.buffer(0, 8);
            ByteBuffer ones = ByteBuffer.allocate(8).putLong(0, -1);

            // The first leaves at once, and the others in one chain.
            from.endpoint.rma().write(from.peer(to), kept.remote(), 0, ByteBuffer.allocate(8), null);
            from.endpoint.rma().write(from.peer(to), kept.remote(), 0, ones, null);
            from.endpoint.rma().write(from.peer(to), closed.remote(), 0, ones, null);
            RdmEnd.pollUntil(() -> word.getLong(0) == -1, from);
            word.putLong(0, 5);

            assertThat(List.of(from.next(to), from.next(to), from.next(to)))
                    .containsExactly(Status.OK, Status.OK, Status.BAD_KEY);
            assertThat(word.getLong(0)).isEqualTo(5);
        }
    }

    /** The end whose buffer is opened is not polled while the bytes move: the sender's if it is in a region. */
    @ParameterizedTest
    @CsvSource({
        "rxe0,true,true",
        "rxe0,true,false",
        "rxe0,false,true",
        "siw0,true,true",
        "siw0,true,false",
        "siw0,false,true"
    })
    void aLargeMessageMovesByRdmaIfEitherBufferIsInARegion(String device, boolean fromRegion, boolean toRegion) {
        try (RdmEnd from = new RdmEnd(device);
                RdmEnd to = new RdmEnd(device)) {
            meet(from, to, to.region(8, Access.values()).remote());
            meet(to, from, from.region(8, Access.values()).remote());
            ByteBuffer sent = filled(buffer(from, fromRegion), 3);
            ByteBuffer received = buffer(to, toRegion);
            from.endpoint.tagged().send(from.peer(to), sent, 1, null);
            RdmEnd.pollUntil(() -> to.endpoint.tagged().peek(null, 1, 0) != null, from);

            to.endpoint.tagged().receive(null, received, 0, LARGE, 1, 0, null);
            to.poll();

            RdmEnd.pollUntil(() -> received.equals(sent), fromRegion ? to : from);
            assertThat(List.of(from.next(to), to.next(from))).containsOnly(Status.OK);
        }
    }

    @Test
    void aProtectedDomainOpensNoMemoryToTheDevice() throws Exception {
        Hints hints = Hints.of(EndpointType.RDM).key(SharedKey.random());
        try (RdmEnd from = new RdmEnd(Guest.RXE, hints);
                RdmEnd to = new RdmEnd(Guest.RXE, hints)) {
            meet(from, to, to.region(123 * 4096, Access.values()).remote());

            assertThat(Guest.shell("rdma resource show mr")).contains("mrlen").doesNotContain("mrlen " + 123 * 4096);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {Guest.RXE, Guest.SIW})
    void aStreamTakesFewNativeCallsAndNoMemory(String device) {
        try (RdmEnd from = new RdmEnd(device);
                RdmEnd to = new RdmEnd(device)) {
            Peer peer = from.peer(to);
            ByteBuffer message = ByteBuffer.allocateDirect(8);
            stream(from, to, peer, message, 20);
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long calls = -AsyncEvents.nativeCallsOfOpenContexts();
            long bytes = -threads.getCurrentThreadAllocatedBytes();

            double messages = stream(from, to, peer, message, 200);

            bytes += threads.getCurrentThreadAllocatedBytes();
            calls += AsyncEvents.nativeCallsOfOpenContexts();
            System.out.printf(
                    "  %s RDM: %.3f native calls and %.2f B a message%n", device, calls / messages, bytes / messages);
            assertThat(calls / messages).isLessThan(0.25);
            assertThat(bytes / messages).isLessThan(1);
        }
    }

    /** Windows of 64. An empty poll is a native call too, so the device gets time to work before each. */
    private static int stream(RdmEnd from, RdmEnd to, Peer peer, ByteBuffer message, int windows) {
        for (int window = 0; window < windows; window++) {
            for (int i = 0; i < 64; i++) {
                to.endpoint.receive(message, null);
                while (!from.endpoint.send(peer, message, 0, 8, 0, Options.INJECT, null)) {
                    to.poll();
                }
            }
            while (to.ended.size() < 64) {
                from.poll();
                LockSupport.parkNanos(2_000_000);
                to.poll();
            }
            to.ended.clear();
        }
        return 64 * windows;
    }

    @Test
    void clientsThatComeAndGoLeaveNoBuffersBehind() throws Exception {
        try (RdmEnd server = new RdmEnd(Guest.SIW);
                RdmEnd regular = new RdmEnd(Guest.SIW)) {
            RemoteRegion region = server.region(8, Access.values()).remote();
            meet(regular, server, region);
            long before = Guest.shell("rdma resource show mr").lines().count();

            for (int i = 0; i < 12; i++) {
                try (RdmEnd visitor = new RdmEnd(Guest.SIW)) {
                    meet(visitor, server, region);
                }
                RdmEnd.pollUntil(() -> server.endpoint.events().poll() != null, server);
            }

            // The regular's pool keeps what it wrote off before it stopped taking links.
            assertThat(Guest.shell("rdma resource show mr").lines().count()).isLessThanOrEqualTo(before + 6);
            meet(regular, server, region);
        }
    }
}
