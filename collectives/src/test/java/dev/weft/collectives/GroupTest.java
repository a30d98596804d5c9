package dev.weft.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weft.Address;
import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.FabricException;
import dev.weft.Hints;
import dev.weft.Progress;
import dev.weft.Status;
import dev.weft.futures.OperationException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupTest {
    static ByteBuffer number(long value) {
        return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(0, value);
    }

    static long sum(Group group, long value) throws InterruptedException {
        ByteBuffer buffer = number(value);
        group.allreduce(buffer, buffer, AtomicOp.SUM, DataType.INT64);
        return buffer.getLong(0);
    }

    static List<Address> freshNames(int count) {
        String name = "shm://" + UUID.randomUUID();
        return IntStream.range(0, count).mapToObj(i -> Address.parse(name + i)).toList();
    }

    @Test
    void aListOfAddressesMakesAGroupOfRanksThatStartApart() throws Exception {
        List<Address> addresses = freshNames(3);
        Team.threads(3, rank -> {
            Thread.sleep(100L * rank);
            try (Group group = Group.open(Team.hints("shm"), addresses, rank);
                    Group alone = group.split(rank, 0)) {
                assertThat(sum(group, rank + 1)).isEqualTo(6);
                assertThat(group.addresses()).isEqualTo(addresses);
                assertThat(alone.addresses()).hasSize(1).doesNotContainAnyElementsOf(addresses);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets"})
    void nobodyLeavesABarrierBeforeAllHaveEntered(String provider) throws Exception {
        AtomicInteger entered = new AtomicInteger();
        Team.run(provider, 5, group -> {
            for (int round = 1; round <= 100; round++) {
                if (round % 10 == group.rank()) {
                    Thread.sleep(3);
                }
                entered.incrementAndGet();
                group.barrier();
                assertThat(entered.get()).isGreaterThanOrEqualTo(5 * round);
            }
        });
    }

    @Test
    void aRootThatRunsAheadOverwritesNothing() throws Exception {
        Team.run("shm", 2, group -> {
            for (long i = 0; i < 2000; i++) {
                ByteBuffer buffer = number(group.rank() == 0 ? i : -1);
                Thread.sleep(group.rank() == 1 && i % 500 == 0 ? 20 : 0);
                group.broadcast(buffer, 0);
                assertThat(buffer.getLong(0)).isEqualTo(i);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets", "udp"})
    void aRankThatWaitsLongBlocksInTheKernel(String provider) throws Exception {
        CompletableFuture<Thread> waiter = new CompletableFuture<>();
        Team.run(provider, 2, group -> {
            if (group.rank() == 0) {
                waiter.complete(Thread.currentThread());
            } else {
                // A thread that spins would use some time in every one of these periods, and the test would hang.
                long before;
                do {
                    before = cpuTime(waiter.get());
                    Thread.sleep(50);
                } while (cpuTime(waiter.get()) != before);
            }
            group.barrier();
        });
    }

    private static long cpuTime(Thread thread) {
        return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId());
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets"})
    void futuresRunInTheOrderCalledAndDoNotBlock(String provider) throws Exception {
        CountDownLatch called = new CountDownLatch(1);
        Team.run(provider, 3, group -> {
            if (group.rank() > 0) {
                called.await();
            }
            List<ByteBuffer> buffers = new ArrayList<>();
            List<CompletableFuture<Void>> futures = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
                buffers.add(number(i));
                futures.add(group.async().allreduce(buffers.get(i), buffers.get(i), AtomicOp.SUM, DataType.INT64));
            }
            called.countDown();
            assertThat(sum(group, 1)).isEqualTo(3);
            for (int i = 0; i < 20; i++) {
                futures.get(i).get();
                assertThat(buffers.get(i).getLong(0)).isEqualTo(3L * i);
            }
            group.async().barrier().get();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets", "udp"})
    void aSplitRanksByKeyAndClosesWithItsParent(String provider) throws Exception {
        Team.run(provider, 5, group -> {
            Group half = group.split(group.rank() % 2, -group.rank() / 4);
            ByteBuffer members = ByteBuffer.allocate(half.size());
            CompletableFuture<Void> overlapping = group.async().barrier();
            half.allgather(ByteBuffer.wrap(new byte[] {(byte) group.rank()}), members);
            overlapping.get();
            assertThat(members.array()).isEqualTo(group.rank() % 2 == 0 ? new byte[] {4, 0, 2} : new byte[] {1, 3});
            assertThat(members.get(half.rank())).isEqualTo((byte) group.rank());
            group.close();
            assertThatIllegalStateException().isThrownBy(half::barrier);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets", "udp"})
    void aSymmetricRegionIsReachedByRank(String provider) throws Exception {
        Team.run(Team.hints(provider).progress(Progress.MANUAL), 4, group -> {
            int rank = group.rank();
            try (SymmetricRegion region = group.allocate(32)) {
                region.put((rank + 1) % 4, 0, number(100 + rank));
                long ticket = region.fetchAdd(0, 8, 1);
                long won = region.compareSwap(1, 16, 0, 7) == 0 ? 1 : 0;
                region.update(2, 24, AtomicOp.BITWISE_OR, DataType.INT64, number(1L << rank));
                assertThat(List.of(sum(group, 1L << ticket), sum(group, won))).containsExactly(15L, 1L);

                assertThat(region.local().buffer().getLong(0)).isEqualTo(100 + (rank + 3) % 4);
                ByteBuffer seen = number(0);
                region.get(0, 8, seen);
                assertThat(seen).isEqualTo(number(4));
                region.fetch(2, 24, AtomicOp.READ, DataType.INT64, null, seen);
                assertThat(seen).isEqualTo(number(15));
                assertThatExceptionOfType(OperationException.class)
                        .isThrownBy(() -> region.get(3, 25, seen))
                        .matches(failure -> failure.status() == Status.OUT_OF_RANGE);
                group.barrier();
            }
        });
    }

    @Test
    void anAllocationThatFailsOnOneRankFailsOnAllAndBreaksNothing() throws Exception {
        Team.run("shm", 3, group -> {
            assertThatExceptionOfType(group.rank() == 1 ? IllegalArgumentException.class : FabricException.class)
                    .isThrownBy(() -> group.allocate(group.rank() == 1 ? 1L << 50 : 8))
                    .withMessageContaining(Long.toString(1L << 50));
            assertThat(sum(group, 1)).isEqualTo(3);
        });
    }

    @Test
    void misuseNamesItsCauseAndBreaksNothing() throws Exception {
        Team.run("shm", 2, group -> {
            ByteBuffer eight = ByteBuffer.allocate(8);
            ByteBuffer seven = ByteBuffer.allocate(7);
            Map<String, ThrowingCallable> misuses = Map.of(
                    "ranks 0 to 1, not 2", () -> group.broadcast(eight, 2),
                    "7 bytes from position to limit, but needs 8",
                            () -> group.allreduce(eight, seven, AtomicOp.SUM, DataType.INT8),
                    "whole number of INT32", () -> group.allreduce(seven, seven, AtomicOp.SUM, DataType.INT32),
                    "BITWISE_OR cannot reduce",
                            () -> group.async().allreduce(eight, eight, AtomicOp.BITWISE_OR, DataType.FLOAT),
                    "WRITE cannot reduce", () -> group.allreduce(eight, eight, AtomicOp.WRITE, DataType.INT8),
                    "the output is LITTLE_ENDIAN",
                            () -> group.allreduce(eight, number(0), AtomicOp.MIN, DataType.INT64),
                    "2 equal blocks", () -> group.alltoall(seven, seven),
                    "read-only", () -> group.alltoall(eight, eight.asReadOnlyBuffer()),
                    "its blocks need 9", () -> group.allgather(eight, eight, Blocks.of(4, 5)),
                    "must give the output", () -> group.gather(eight, null, group.rank()));
            misuses.forEach((message, misuse) ->
                    assertThatIllegalArgumentException().isThrownBy(misuse).withMessageContaining(message));
            assertThat(sum(group, 1)).isEqualTo(2);
        });
        Hints shm = Team.hints("shm");
        List<Address> one = freshNames(1);
        Map<String, ThrowingCallable> misuses = Map.of(
                "no rank 1 among 1", () -> Group.open(shm, one, 1),
                "same address", () -> Group.open(shm, List.of(one.get(0), one.get(0)), 0),
                "cannot bind", () -> Group.open(shm.bind(one.get(0)), one, 0),
                "EndpointType.RDM", () -> Group.open(Hints.any().provider("shm"), one, 0),
                "rank 1's block", () -> Blocks.of(Integer.MAX_VALUE, 1));
        misuses.forEach((message, misuse) ->
                assertThatIllegalArgumentException().isThrownBy(misuse).withMessageContaining(message));
    }
}
