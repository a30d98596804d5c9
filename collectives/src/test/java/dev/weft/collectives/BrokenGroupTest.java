package dev.weft.collectives;

import static dev.weft.collectives.GroupTest.number;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.weft.Address;
import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.FabricException;
import dev.weft.Settings;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that leave, give up or disagree. {@link DeathTest} kills one. */
class BrokenGroupTest {
    private static void breaks(String reason, ThrowingCallable call) {
        assertThatExceptionOfType(FabricException.class).isThrownBy(call).withMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"shm,8", "shm,1000000", "sockets,8", "sockets,1000000", "udp,8"})
    void aRankThatLeavesEarlyFailsEveryOther(String provider, int bytes) throws Exception {
        CountDownLatch failed = new CountDownLatch(6);
        Team.run(provider, 7, group -> {
            if (group.rank() != 3) {
                ByteBuffer buffer = ByteBuffer.allocate(bytes);
                breaks("rank 3 ", () -> group.allreduce(buffer, buffer, AtomicOp.SUM, DataType.INT64));
                breaks("rank 3 ", group::barrier);
                // Nobody closes until all have failed, so the news has to travel by itself.
                failed.countDown();
                failed.await();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets", "udp"})
    void ranksThatHaveDoneTheirPartMayLeave(String provider) throws Exception {
        CountDownLatch left = new CountDownLatch(6);
        Team.run(provider, 7, group -> {
            ByteBuffer all = ByteBuffer.allocate(7 * 8).order(number(0).order());
            if (group.rank() == 0) {
                left.await();
            }
            group.gather(number(group.rank()), all, Blocks.of(8, 8, 8, 8, 8, 8, 8), 0);
            group.close();
            left.countDown();
            for (int rank = 0; rank < 7 && group.rank() == 0; rank++) {
                assertThat(all.getLong(8 * rank)).isEqualTo(rank);
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"shm,8,16", "shm,8,100000", "shm,100000,8", "sockets,8,16", "sockets,16,8"})
    void ranksThatDisagreeAboutALengthAreTold(String provider, int rootBytes, int otherBytes) throws Exception {
        Team.run(
                provider,
                2,
                group -> breaks("the ranks disagree", () -> {
                    group.broadcast(ByteBuffer.allocate(group.rank() == 0 ? rootBytes : otherBytes), 0);
                    group.barrier();
                }));
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 500_000})
    void ranksThatDisagreeAboutALargeBlockAreTold(int expectedBytes) throws Exception {
        Team.run("shm", 2, group -> {
            Blocks going = Blocks.of(400_000, 400_000);
            Blocks coming = group.rank() == 0 ? Blocks.of(400_000, expectedBytes) : going;
            ByteBuffer in = ByteBuffer.allocate(1 << 20);
            breaks("the ranks disagree", () -> group.alltoall(in, going, ByteBuffer.allocate(1 << 20), coming));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets"})
    void ranksThatDisagreeAboutTheOperationAreTold(String provider) throws Exception {
        Team.run(provider, 3, group -> {
            AtomicOp op = group.rank() == 1 ? AtomicOp.MAX : AtomicOp.MIN;
            breaks("the ranks disagree", () -> group.allreduce(number(1), number(0), op, DataType.INT64));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets"})
    void anInterruptBreaksTheGroup(String provider) throws Exception {
        CountDownLatch gaveUp = new CountDownLatch(1);
        Team.run(provider, 3, group -> {
            if (group.rank() == 0) {
                CompletableFuture.delayedExecutor(200, MILLISECONDS).execute(Thread.currentThread()::interrupt);
                assertThatExceptionOfType(InterruptedException.class).isThrownBy(group::barrier);
                gaveUp.countDown();
            }
            gaveUp.await();
            breaks("rank 0 gave up", () -> {
                group.barrier();
                group.barrier();
            });
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets"})
    void aFutureThatTimesOutBreaksTheGroup(String provider) throws Exception {
        CountDownLatch gaveUp = new CountDownLatch(1);
        Team.run(provider, 2, group -> {
            ByteBuffer large = ByteBuffer.allocate(1 << 20);
            if (group.rank() == 0) {
                CompletableFuture<Void> first = group.async().broadcast(large, 0);
                CompletableFuture<Void> second = group.async().barrier();
                assertThatExceptionOfType(ExecutionException.class)
                        .isThrownBy(first.orTimeout(50, MILLISECONDS)::get)
                        .withCauseInstanceOf(TimeoutException.class);
                assertThatExceptionOfType(ExecutionException.class)
                        .isThrownBy(second::get)
                        .withCauseInstanceOf(FabricException.class);
                gaveUp.countDown();
            } else {
                gaveUp.await();
                breaks("rank 0 gave up", () -> group.broadcast(large, 0));
            }
        });
    }

    @Test
    void anotherThreadMayCloseAGroupThatWaits() throws Exception {
        CountDownLatch closed = new CountDownLatch(1);
        Team.run("shm", 2, group -> {
            if (group.rank() == 0) {
                CompletableFuture<Void> waiting = group.async().barrier();
                group.close();
                assertThatExceptionOfType(ExecutionException.class)
                        .isThrownBy(waiting::get)
                        .withMessageContaining("closed its group");
                closed.countDown();
            }
            closed.await();
        });
    }

    @Test
    void aRankThatNeverComesFailsTheOpening() {
        breaks(
                "rank 1 ",
                () -> Group.open(
                        Team.hints("shm").set(Settings.PEER_TIMEOUT, Duration.ofMillis(200)),
                        GroupTest.freshNames(2),
                        0));
    }

    @Test
    void listsInDifferentOrdersFailTheOpening() throws Exception {
        List<Address> names = GroupTest.freshNames(2);
        Team.threads(
                2,
                each -> breaks(
                        "different lists",
                        () -> Group.open(Team.hints("shm"), List.of(names.get(each), names.get(1 - each)), 0)));
    }
}
