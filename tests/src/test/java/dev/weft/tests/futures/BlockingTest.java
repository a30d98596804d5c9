package dev.weft.tests.futures;

import static dev.weft.tests.futures.Ends.PATIENCE_SECONDS;
import static dev.weft.tests.futures.Ends.failure;
import static dev.weft.tests.futures.Ends.number;
import static dev.weft.tests.futures.Ends.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.weft.Access;
import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.futures.BlockingEndpoint;
import dev.weft.futures.OperationException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(2 * PATIENCE_SECONDS)
class BlockingTest {
    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets", "udp"})
    void threadsShareAnEndpointThatIsAlwaysFull(String provider) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Ends ends = new Ends(Ends.hints(provider).set(Settings.SEND_LIMIT, 1))) {
            RemoteRegion region = ends.b.domain().allocate(8, Access.values()).remote();
            Callable<Long> adder = () -> {
                long sum = 0;
                for (int i = 0; i < 250; i++) {
                    sum += i % 2 == 0
                            ? ends.a.blocking().fetchAdd(ends.toB, region, 0, 1)
                            : result(ends.a.fetchAdd(ends.toB, region, 0, 1));
                }
                return sum;
            };
            long sum = 0;
            for (Future<Long> each : threads.invokeAll(List.of(adder, adder, adder, adder))) {
                sum += each.get();
            }
            assertThat(sum).isEqualTo(999 * 1000 / 2);
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void everyOperationReturnsItsResult() throws Exception {
        try (Ends ends = new Ends("sockets")) {
            BlockingEndpoint a = ends.a.blocking();
            ByteBuffer seen = number(0);
            a.send(ends.toB, number(3));
            assertThat(ends.b.blocking().receive(seen).peer()).isSameAs(ends.fromA);
            assertThat(seen).isEqualTo(number(3));
            RemoteRegion region = ends.b.domain().allocate(8, Access.values()).remote();
            a.write(ends.toB, region, 0, number(-1));
            assertThat(a.compareSwap(ends.toB, region, 0, -1, 6)).isEqualTo(-1);
            a.update(ends.toB, region, 0, AtomicOp.SUM, DataType.INT64, number(1));
            a.compare(ends.toB, region, 0, AtomicOp.SWAP_IF_EQUAL, DataType.INT64, number(8), number(7), seen);
            a.fetch(ends.toB, region, 0, AtomicOp.READ, DataType.INT64, null, seen);
            assertThat(seen).isEqualTo(number(8));
            a.read(ends.toB, region, 0, seen);
            assertThat(seen).isEqualTo(number(Long.reverseBytes(8)));
        }
    }

    @Test
    void aTimeoutEndsAReceiveAndASendThatNobodyTakes() throws Exception {
        try (Ends ends = new Ends("shm")) {
            BlockingEndpoint hasty = ends.a.withTimeout(Duration.ofMillis(20)).blocking();
            ends.roundTrip();
            assertThatExceptionOfType(OperationException.class)
                    .isThrownBy(() -> hasty.receive(number(0)))
                    .withMessageContaining("20 ms")
                    .matches(OperationException::timedOut);
            assertThatExceptionOfType(OperationException.class)
                    .isThrownBy(() -> hasty.send(ends.toB, ByteBuffer.allocate(1 << 20)))
                    .matches(OperationException::timedOut);
            ends.roundTrip();
        }
    }

    @Test
    void anInterruptWithdrawsTheReceive() throws Exception {
        try (Ends ends = new Ends("shm")) {
            FutureTask<?> receive = new FutureTask<>(() -> ends.b.blocking().receive(number(0), 1));
            Thread thread = new Thread(receive);
            thread.start();
            while (thread.getState() != Thread.State.TIMED_WAITING) {
                Thread.sleep(1);
            }
            thread.interrupt();
            assertThat(failure(receive)).isInstanceOf(InterruptedException.class);
            ends.a.blocking().send(ends.toB, number(1), 1);
            assertThat(ends.b.blocking().receive(number(0), 1).length()).isEqualTo(8);
        }
    }

    /** If waiting held on to a carrier, the scheduler's 256 would run out before all had started. */
    @Test
    void aThousandVirtualThreadsWaitAtOnce() throws Exception {
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        try (Ends ends = new Ends("sockets")) {
            CountDownLatch started = new CountDownLatch(1000);
            List<Future<Long>> receivers = new ArrayList<>();
            for (int i = 0; i < 1000; i++) {
                long tag = i;
                receivers.add(threads.submit(() -> {
                    started.countDown();
                    return ends.b.blocking().receive(number(0), tag).tag();
                }));
            }
            started.await();
            for (int i = 0; i < 1000; i++) {
                ends.a.blocking().send(ends.toB, number(0), i);
                assertThat(result(receivers.get(i))).isEqualTo(i);
            }
        } finally {
            threads.shutdownNow();
        }
    }
}
