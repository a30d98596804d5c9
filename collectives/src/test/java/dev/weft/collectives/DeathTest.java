package dev.weft.collectives;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.weft.Address;
import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.FabricException;
import dev.weft.Hints;
import dev.weft.Settings;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The last rank is a process that is killed as the others start a collective. Among ten, some are not its neighbours. */
class DeathTest {
    private static final int SURVIVORS = 9;

    @ParameterizedTest
    @CsvSource({"shm,8", "shm,2000000", "sockets,8", "udp,2000000"})
    void everySurvivorFailsAndNamesTheDeadRank(String provider, int bytes) throws Exception {
        List<String> command = new ArrayList<>(Rank.java(DeathTest.class));
        command.add(1, "--enable-native-access=ALL-UNNAMED");
        command.addAll(List.of(provider, Integer.toString(bytes)));
        Process victim =
                new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
        try {
            Address[] addresses = new Address[SURVIVORS + 1];
            addresses[SURVIVORS] = Address.parse(victim.inputReader().readLine());
            CyclicBarrier published = new CyclicBarrier(SURVIVORS, () -> {
                PrintStream toVictim = new PrintStream(victim.getOutputStream(), true, StandardCharsets.UTF_8);
                Stream.of(addresses).forEach(toVictim::println);
            });
            CyclicBarrier underWay = new CyclicBarrier(SURVIVORS, victim::destroyForcibly);
            CountDownLatch failed = new CountDownLatch(SURVIVORS);
            Team.threads(SURVIVORS, rank -> {
                try (Group group = Group.open(hints(provider), rank, own -> {
                    addresses[rank] = own;
                    await(published);
                    return List.of(addresses);
                })) {
                    ByteBuffer buffer = ByteBuffer.allocateDirect(bytes);
                    sum(group, buffer);
                    await(underWay);
                    assertThatExceptionOfType(FabricException.class)
                            .isThrownBy(() -> sum(group, buffer))
                            .withMessageStartingWith("rank " + SURVIVORS + " (" + addresses[SURVIVORS] + ") failed");
                    failed.countDown();
                    failed.await();
                }
            });
        } finally {
            victim.destroyForcibly();
        }
    }

    /** The victim. */
    public static void main(String[] args) throws InterruptedException {
        Scanner in = new Scanner(System.in, StandardCharsets.UTF_8);
        Group group = Group.open(hints(args[0]), SURVIVORS, own -> {
            System.out.println(own);
            return Stream.generate(in::nextLine)
                    .limit(SURVIVORS + 1)
                    .map(Address::parse)
                    .toList();
        });
        sum(group, ByteBuffer.allocateDirect(Integer.parseInt(args[1])));
        in.hasNextLine(); // Until it is killed, or the test's JVM has gone.
    }

    /** Only silence shows a death on udp. */
    private static Hints hints(String provider) {
        return Team.hints(provider).set(Settings.PEER_TIMEOUT, Duration.ofSeconds(provider.equals("udp") ? 8 : 600));
    }

    private static void sum(Group group, ByteBuffer buffer) throws InterruptedException {
        group.allreduce(buffer, buffer, AtomicOp.SUM, DataType.INT64);
    }

    private static void await(CyclicBarrier barrier) throws InterruptedException {
        try {
            barrier.await();
        } catch (BrokenBarrierException e) {
            throw new AssertionError(e);
        }
    }
}
