package dev.weft.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weft.Completion;
import dev.weft.CompletionHandler;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.Threading;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Counts the native calls and the garbage of both ends of a stream, in windows of 64 messages of 8 bytes. The ends take
 * turns, and rest after a round that finds nothing: a count of empty polls would only measure the emulator.
 */
class CostIT implements CompletionHandler {
    private static final int WINDOW = 64;
    private static final int WINDOWS = 20;
    private static final int MAX_ROUNDS = 20;
    private static final long REST_NS = 20_000_000;

    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(8);
    private int pending;

    @ParameterizedTest
    @CsvSource({"MSG, rxe0, 0.25", "DGRAM, rxe0, 0.25", "MSG, siw0, 1.25"})
    void aStreamMakesFewCallsAndNoGarbage(EndpointType type, String device, double maxCalls) {
        Info info = Fabrics.discover(Guest.hints(Hints.of(type), device)
                        .threading(Threading.DOMAIN)
                        .progress(Progress.MANUAL))
                .best();
        try (End.Pair pair = type == EndpointType.MSG ? End.Pair.connect(info) : unconnected(info)) {
            End a = pair.a();
            Peer peer = type == EndpointType.MSG
                    ? a.peer()
                    : a.endpoint.peers().insert(pair.b().endpoint.address());
            double calls = Double.NaN;
            long bytes = -1;
            // The first rounds fill pools, and a timer or a compilation may spoil a later one.
            for (int round = 0; round < MAX_ROUNDS && !(calls < maxCalls && bytes < WINDOW * WINDOWS); round++) {
                long callsBefore = AsyncEvents.nativeCallsOfOpenContexts();
                long bytesBefore = threads.getCurrentThreadAllocatedBytes();
                for (int window = 0; window < WINDOWS; window++) {
                    stream(a, peer, pair.b());
                }
                bytes = threads.getCurrentThreadAllocatedBytes() - bytesBefore;
                calls = (AsyncEvents.nativeCallsOfOpenContexts() - callsBefore) / (double) (WINDOW * WINDOWS);
            }
            System.out.printf(
                    "  %s on %s: %.3f native calls and %.2f B a message%n",
                    type, device, calls, bytes / (double) (WINDOW * WINDOWS));
            assertThat(calls).isPositive().isLessThan(maxCalls);
            assertThat(bytes).as("under one byte a message").isLessThan(WINDOW * WINDOWS);
        }
    }

    private static End.Pair unconnected(Info info) {
        End a = new End(info);
        End b = new End(info);
        a.endpoint = a.domain.openEndpoint(a.options());
        b.endpoint = b.domain.openEndpoint(b.options());
        return new End.Pair(a, b);
    }

    private void stream(End a, Peer peer, End b) {
        long startNs = System.nanoTime();
        pending = 2 * WINDOW;
        for (int i = 0; i < WINDOW; i++) {
            if (!b.endpoint.receive(buffer, null)) {
                throw new AssertionError("full");
            }
        }
        b.endpoint.flush();
        for (int sent = 0; pending > 0; ) {
            while (sent < WINDOW && a.endpoint.send(peer, buffer, null)) {
                sent++;
            }
            if (a.completions.poll(this) + b.completions.poll(this) == 0) {
                LockSupport.parkNanos(REST_NS);
            }
            if (System.nanoTime() - startNs > Guest.PATIENCE.toNanos()) {
                throw new AssertionError(pending + " operations never completed");
            }
        }
    }

    @Override
    public void onCompletion(Completion completion) {
        if (!completion.ok()) {
            throw new AssertionError(completion.cause());
        }
        pending--;
    }
}
