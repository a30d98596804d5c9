package dev.weft.tests;

import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weft.AtomicOp;
import dev.weft.CompletionHandler;
import dev.weft.DataType;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.RemoteRange;
import dev.weft.RemoteRegion;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Once it is warm, an operation allocates nothing. Progress is manual, so that this thread does all the work. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GarbageTest {
    private static final int ROUNDS = 2000;
    private static final int SMALLEST_OBJECT_BYTES = 16;

    @AutoClose
    private final Rig rig =
            Subject.SHM.rig(EndpointType.RDM, Subject.SHM.hints().progress(Progress.MANUAL));

    private final Rig.Pair pair = rig.pair();
    private final Endpoint near = pair.a().endpoint();
    private final Endpoint far = pair.b().endpoint();
    private final Peer peer = pair.a().peer();
    private final RemoteRegion region = pair.b().host().allocate(2 * SMALL).remote();
    private final ByteBuffer out = blank(SMALL);
    private final ByteBuffer in = blank(SMALL);
    private final ByteBuffer[] gather = Payloads.split(out, 9, 20);
    private final ByteBuffer[] scatter = Payloads.split(in, 30);
    private int successes;
    private final CompletionHandler counting = done -> successes += done.ok() ? 1 : 0;

    @Test
    void messages() {
        for (Options options : List.of(Options.NONE, Options.DELIVERY_COMPLETE)) {
            assertNoGarbage(() -> far.receive(in, null), () -> near.send(peer, out, 0, SMALL, 0, options, null));
            assertNoGarbage(() -> far.receive(null, scatter, null), () -> near.send(peer, gather, 0, options, null));
        }
    }

    @Test
    void readsAndWrites() {
        List<RemoteRange> ranges = List.of(new RemoteRange(region, 0, 8), new RemoteRange(region, SMALL, SMALL - 8));
        assertNoGarbage(
                () -> near.rma().write(peer, region, 0, out, null),
                () -> near.rma().read(peer, region, 0, in, null));
        assertNoGarbage(
                () -> near.rma().write(peer, ranges, gather, 0, Options.NONE, null),
                () -> near.rma().read(peer, ranges, scatter, Options.NONE, null));
    }

    @Test
    void atomics() {
        assertNoGarbage(
                () -> near.atomics().fetchAdd(peer, region, 0, 1, null),
                () -> near.atomics().fetch(peer, region, 0, AtomicOp.MAX, DataType.INT32, out, in, Options.NONE, null));
    }

    private void assertNoGarbage(BooleanSupplier... posts) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        repeat(posts);
        long beforeBytes = threads.getCurrentThreadAllocatedBytes();
        repeat(posts);
        // Timers and the JVM's own work allocate now and then, but not once a round.
        assertThat((threads.getCurrentThreadAllocatedBytes() - beforeBytes) / ROUNDS)
                .as("bytes a round")
                .isLessThan(SMALLEST_OBJECT_BYTES);
    }

    private void repeat(BooleanSupplier[] posts) {
        for (int round = 0; round < ROUNDS; round++) {
            for (BooleanSupplier post : posts) {
                while (!post.getAsBoolean()) {
                    poll();
                }
            }
            while (successes < posts.length) {
                poll();
            }
            successes = 0;
        }
    }

    private void poll() {
        near.completions().poll(counting);
        far.completions().poll(counting);
    }
}
