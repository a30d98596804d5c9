package dev.weft.shm;

import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.Threading;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/**
 * Two threads take turns to wake each other, on endpoints that have no lock. Each acts at about the moment when the other
 * stops spinning and goes to sleep. A wake-up that is lost leaves the sleeper until its timeout.
 */
public final class WakeupStress {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final Hints HINTS = Hints.of(EndpointType.RDM)
            .provider("shm")
            .threading(Threading.DOMAIN)
            .progress(Progress.MANUAL);
    private static final Endpoint FIRST = Fabrics.open(HINTS);
    private static final Endpoint SECOND = Fabrics.open(HINTS);

    private WakeupStress() {}

    private static void dawdle() {
        long untilNs = System.nanoTime() + ThreadLocalRandom.current().nextLong(50_000, 75_000);
        while (System.nanoTime() - untilNs < 0) {
            Thread.onSpinWait();
        }
    }

    /** Whether the wait ended early, or with a completion if it needs one. */
    private static boolean isWoken(Endpoint endpoint, int completions) {
        long startNs = System.nanoTime();
        try {
            int count = endpoint.completions().await(completion -> {}, TIMEOUT);
            return count == completions && System.nanoTime() - startNs < TIMEOUT.toNanos();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** The writer of a ring looks for the reader's request to be woken, while the reader makes it. */
    @JCStressTest
    @Outcome(id = "true, true", expect = Expect.ACCEPTABLE)
    @Outcome(expect = Expect.FORBIDDEN, desc = "a message did not wake its receiver")
    @State
    public static class ByMessage {
        private static final Peer TO_SECOND = FIRST.peers().insert(SECOND.address());
        private static final Peer TO_FIRST = SECOND.peers().insert(FIRST.address());
        private static final ByteBuffer EMPTY = ByteBuffer.allocate(0);

        private static boolean send(Peer to) {
            dawdle();
            return to.endpoint().inject(to, EMPTY);
        }

        private static boolean receive(Endpoint endpoint) {
            return endpoint.receive(EMPTY, null) && isWoken(endpoint, 1);
        }

        @Actor
        public void first(ZZ_Result result) {
            result.r1 = send(TO_SECOND) && receive(FIRST);
        }

        @Actor
        public void second(ZZ_Result result) {
            result.r2 = receive(SECOND) && send(TO_FIRST);
        }
    }

    /** {@code wakeup()} is the one call that another thread may make without a lock. */
    @JCStressTest
    @Outcome(id = "true, true", expect = Expect.ACCEPTABLE)
    @Outcome(expect = Expect.FORBIDDEN, desc = "a wakeup() was lost")
    @State
    public static class ByCall {
        @Actor
        public void first(ZZ_Result result) {
            dawdle();
            SECOND.completions().wakeup();
            result.r1 = isWoken(FIRST, 0);
        }

        @Actor
        public void second(ZZ_Result result) {
            result.r2 = isWoken(SECOND, 0);
            dawdle();
            FIRST.completions().wakeup();
        }
    }
}
