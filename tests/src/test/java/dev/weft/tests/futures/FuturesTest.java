package dev.weft.tests.futures;

import static dev.weft.tests.futures.Ends.PATIENCE_SECONDS;
import static dev.weft.tests.futures.Ends.failure;
import static dev.weft.tests.futures.Ends.number;
import static dev.weft.tests.futures.Ends.result;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weft.Access;
import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.Envelope;
import dev.weft.Fabrics;
import dev.weft.MemoryRegion;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.Status;
import dev.weft.Threading;
import dev.weft.futures.FutureEndpoint;
import dev.weft.futures.OperationException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(2 * PATIENCE_SECONDS)
class FuturesTest {
    private static final int ABOVE_EAGER_BYTES = 1 << 20;

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets", "udp"})
    void everyOperationYieldsItsResult(String provider) throws Exception {
        try (Ends ends = new Ends(provider)) {
            ByteBuffer inbox = ByteBuffer.allocate(32).position(8);
            CompletableFuture<Envelope> tagged = ends.b.receive(ends.fromA, inbox, 0x70, 0xf);
            result(ends.a.send(ends.toB, number(41), 0x77));
            assertThat(result(tagged))
                    .extracting(Envelope::peer, Envelope::tag, Envelope::length)
                    .containsExactly(ends.fromA, 0x77L, 8);
            result(ends.a.send(ends.toB, number(42)));
            result(ends.b.receive(inbox.slice(16, 8)));
            assertThat(List.of(inbox.getLong(8), inbox.getLong(16))).containsExactly(41L, 42L);

            MemoryRegion memory = ends.b.domain().allocate(64, Access.values());
            RemoteRegion region = memory.remote();
            ByteBuffer earlier = number(0);
            result(ends.a.write(ends.toB, region, 8, number(Long.reverseBytes(5))));
            assertThat(result(ends.a.fetchAdd(ends.toB, region, 8, 2))).isEqualTo(5);
            assertThat(result(ends.a.compareSwap(ends.toB, region, 8, 7, 3))).isEqualTo(7);
            result(ends.a.update(ends.toB, region, 8, AtomicOp.PRODUCT, DataType.INT64, number(4)));
            result(ends.a.fetch(ends.toB, region, 8, AtomicOp.MAX, DataType.INT64, number(20), earlier));
            assertThat(earlier).isEqualTo(number(12));
            result(ends.a.compare(
                    ends.toB, region, 8, AtomicOp.SWAP_IF_LESS, DataType.INT64, number(9), number(19), earlier));
            assertThat(earlier).isEqualTo(number(20));
            result(ends.a.read(ends.toB, region, 8, earlier));
            assertThat(earlier).isEqualTo(number(Long.reverseBytes(9)));
        }
    }

    @Test
    void aFailureHasItsStatusAndMisuseThrowsAtTheCall() throws Exception {
        try (Ends ends = new Ends("shm")) {
            result(ends.a.send(ends.toB, number(1), 1));
            assertThat(status(ends.b.receive(ByteBuffer.allocate(2), 1))).isEqualTo(Status.TRUNCATED);
            assertThat(status(ends.a.fetchAdd(ends.toB, new RemoteRegion(1, 8), 0, 1)))
                    .isEqualTo(Status.BAD_KEY);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> ends.a.receive(number(0).asReadOnlyBuffer()));
            assertThatIllegalArgumentException().isThrownBy(() -> ends.a.withTimeout(Duration.ofSeconds(-1)));
        }
        try (var unlocked = Fabrics.open(Ends.hints("shm").threading(Threading.DOMAIN))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> FutureEndpoint.of(unlocked, 1))
                    .withMessageContaining("Threading.SAFE");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets", "udp"})
    void aFullEndpointKeepsTheOrderOfSendsAndReceives(String provider) throws Exception {
        try (Ends ends = new Ends(Ends.hints(provider)
                .set(Settings.SEND_LIMIT, 1)
                .set(Settings.RECEIVE_LIMIT, 1)
                .set(Settings.UNEXPECTED_HEADERS, 0))) {
            List<ByteBuffer> inboxes = new ArrayList<>();
            List<CompletableFuture<?>> all = new ArrayList<>();
            IntStream.range(0, 500).forEach(i -> all.add(ends.a.send(ends.toB, number(i))));
            for (int i = 0; i < 500; i++) {
                inboxes.add(number(-1));
                all.add(ends.b.receive(inboxes.get(i)));
            }
            result(CompletableFuture.allOf(all.toArray(CompletableFuture[]::new)));
            assertThat(inboxes)
                    .isEqualTo(IntStream.range(0, 500).mapToObj(Ends::number).toList());
        }
    }

    @Test
    void aPeerThatHoldsItsSenderBackHoldsUpNoOther() throws Exception {
        try (Ends ends = new Ends(Ends.hints("shm").set(Settings.UNEXPECTED_HEADERS, 0))) {
            List<CompletableFuture<Void>> held = IntStream.range(0, 500)
                    .mapToObj(i -> ends.a.send(ends.toB, number(i)))
                    .toList();
            result(ends.a.send(ends.a.peer(ends.a.address()), number(7)));
            assertThat(result(ends.a.receive(number(0))).length()).isEqualTo(8);
            assertThat(held.get(499)).isNotDone();
        }
    }

    @Test
    void theBacklogIsBoundedAndItsOperationsCanBeCancelled() throws Exception {
        try (FutureEndpoint one =
                FutureEndpoint.of(Fabrics.open(Ends.hints("shm").set(Settings.RECEIVE_LIMIT, 1)), 2)) {
            ByteBuffer last = number(0);
            CompletableFuture<Envelope> posted = one.receive(number(0));
            CompletableFuture<Envelope> cancelled = one.receive(number(0));
            CompletableFuture<Envelope> waiting = one.receive(last);
            assertThat(failure(one.receive(number(0)))).hasMessageContaining("2 operations wait for room");
            assertThat(cancelled.cancel(false)).isTrue();
            result(one.send(one.peer(one.address()), number(1)));
            result(one.send(one.peer(one.address()), number(2)));
            result(posted);
            result(waiting);
            assertThat(last).isEqualTo(number(2));
        }
    }

    @Test
    void aCancelledOrTimedOutReceiveTakesNoMessage() throws Exception {
        try (Ends ends = new Ends("sockets")) {
            ByteBuffer abandoned = number(0);
            CompletableFuture<Envelope> cancelled = ends.b.receive(abandoned, 1);
            assertThat(cancelled.cancel(true)).isTrue();
            assertThat(cancelled).isCancelled();
            assertThat(failure(ends.b.receive(abandoned, 1).orTimeout(1, MILLISECONDS)))
                    .isInstanceOf(TimeoutException.class);
            assertThat(failure(ends.b.withTimeout(Duration.ZERO).receive(abandoned, 1)))
                    .isInstanceOf(TimeoutException.class);
            assertThat(result(ends.b.receive(abandoned, 1).completeOnTimeout(null, 1, MILLISECONDS)))
                    .isNull();

            ByteBuffer wanted = number(0);
            result(ends.a.send(ends.toB, number(5), 1));
            CompletableFuture<Envelope> received = ends.b.receive(wanted, 1);
            result(received);
            assertThat(received.cancel(true)).isFalse();
            assertThat(List.of(abandoned, wanted)).containsExactly(number(0), number(5));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets", "udp"})
    void aSendUnderWayCannotBeCancelledButCanTimeOut(String provider) throws Exception {
        try (Ends ends = new Ends(provider)) {
            CompletableFuture<Void> send = ends.a.send(ends.toB, ByteBuffer.allocate(ABOVE_EAGER_BYTES), 1);
            ends.roundTrip();
            assertThat(send.cancel(true)).isFalse();
            assertThat(send).isNotDone();
            assertThat(failure(send.orTimeout(1, MILLISECONDS))).isInstanceOf(TimeoutException.class);
            ends.roundTrip();
        }
    }

    @Test
    void closingFailsWhatIsPostedAndWhatWaits() throws Exception {
        try (Ends ends = new Ends(Ends.hints("shm").set(Settings.RECEIVE_LIMIT, 1))) {
            List<CompletableFuture<Envelope>> receives = List.of(ends.a.receive(number(0)), ends.a.receive(number(0)));
            List<CompletableFuture<Envelope>> others = List.of(ends.b.receive(number(0)), ends.b.receive(number(0)));
            ends.a.close();
            ends.b.domain().close();
            for (int i = 0; i < 2; i++) {
                assertThat(status(receives.get(i))).isEqualTo(Status.CANCELLED);
                assertThat(failure(others.get(i))).hasMessageContaining("closed");
            }
            assertThatIllegalStateException().isThrownBy(() -> ends.a.receive(number(0)));
        }
    }

    @Test
    void aQuickOperationEndsThoughACallbackHoldsTheThread() throws Exception {
        try (Ends ends = new Ends("shm")) {
            ends.roundTrip();
            CompletableFuture<Object> entered = new CompletableFuture<>();
            CompletableFuture<Object> released = new CompletableFuture<>();
            CompletableFuture<Object> holding = ends.a.receive(number(0), 1).thenApply(_ -> {
                entered.complete(null);
                return released.join();
            });
            result(ends.b.send(ends.b.peer(ends.a.address()), number(0), 1));
            result(entered);
            try {
                CompletableFuture<Void> send = ends.a.send(ends.toB, number(7), 2);
                ByteBuffer inbox = number(0);
                result(ends.b.receive(inbox, 2));
                result(send);
                assertThat(inbox).isEqualTo(number(7));
            } finally {
                released.complete(null);
            }
            result(holding);
        }
    }

    @Test
    void aCallbackMayBlockButNotWaitForAFuture() throws Exception {
        try (Ends ends = new Ends("shm")) {
            CompletableFuture<Envelope> never = ends.b.receive(number(0), 9);
            CompletableFuture<Envelope> first = ends.b.receive(number(0), 1);
            CompletableFuture<Envelope> deadlocked =
                    first.thenApply(_ -> never.thenApply(same -> same).join());
            CompletableFuture<Long> nested = first.thenApply(_ -> {
                try {
                    return ends.b.blocking().receive(number(0), 2).tag();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
            // Waiting on the dependent futures only, so that this thread cannot be the one that runs them.
            result(ends.a.send(ends.toB, number(0), 1));
            result(ends.a.send(ends.toB, number(0), 2));
            assertThat(result(nested)).isEqualTo(2);
            assertThat(failure(deadlocked)).hasMessageContaining("a callback cannot wait");
        }
    }

    private static Status status(CompletableFuture<?> future) {
        return ((OperationException) failure(future)).status();
    }
}
