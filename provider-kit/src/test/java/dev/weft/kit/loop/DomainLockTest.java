package dev.weft.kit.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DomainLockTest {
    private final DomainLock lock = new DomainLock();
    private long guarded;

    private static <T> FutureTask<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    @Test
    void threadsThatEnterAndReenterLoseNoUpdate() throws Exception {
        int rounds = 500_000;
        List<FutureTask<Object>> adders = Stream.generate(() -> start(() -> {
                    for (int i = 0; i < rounds; i++) {
                        lock.lock();
                        long before = guarded;
                        lock.lock();
                        lock.unlock();
                        guarded = before + 1;
                        lock.unlock();
                    }
                    return null;
                }))
                .limit(4)
                .toList();
        for (FutureTask<Object> adder : adders) {
            adder.get();
        }
        assertThat(guarded).isEqualTo(4L * rounds);
    }

    @Test
    void anInterruptedContenderWaitsItsTurnAndKeepsTheInterrupt() throws Exception {
        lock.lock();
        FutureTask<List<Object>> contender = start(() -> {
            Thread.currentThread().interrupt();
            lock.lock();
            return List.of(guarded, Thread.interrupted());
        });
        while (!lock.isContended()) {
            Thread.onSpinWait();
        }
        Thread.sleep(20);
        guarded = 1;
        lock.unlock();
        assertThat(contender.get()).containsExactly(1L, true);
    }

    @Test
    void aWaitLetsGoOfEveryHoldAndTakesThemBack() throws Exception {
        lock.lock();
        lock.lock();
        FutureTask<Object> signaller = start(() -> {
            lock.lock();
            guarded = 1;
            lock.signalAll();
            lock.unlock();
            return null;
        });
        while (guarded == 0) {
            assertThat(lock.awaitSignal(Long.MAX_VALUE)).isFalse();
        }
        signaller.get();

        lock.unlock();
        FutureTask<Long> late = start(() -> {
            lock.lock();
            return guarded;
        });
        Thread.sleep(20);
        guarded = 2;
        lock.unlock();
        assertThat(late.get()).isEqualTo(2);
    }

    @Test
    void aWaitReportsAnInterruptAndClearsIt() {
        lock.lock();
        Thread.currentThread().interrupt();
        assertThat(lock.awaitSignal(Long.MAX_VALUE)).isTrue();
        assertThat(Thread.interrupted()).isFalse();
    }
}
