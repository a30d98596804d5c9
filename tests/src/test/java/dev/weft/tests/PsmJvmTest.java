package dev.weft.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Function;
import dev.weft.Address;
import dev.weft.FabricException;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.psm.Psm2Provider;
import dev.weft.psm.PsmProvider;
import dev.weft.tests.PsmLab.Bench;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Left to themselves, the libraries take the JVM's signals, pin its threads, or crash it. */
@Timeout(300)
class PsmJvmTest {
    private static final int SA_FLAGS = 136;

    @ParameterizedTest
    @EnumSource(names = {"PSM2", "PSM_SELF", "PSM_WITH_ALLOCATOR"})
    void theJvmIsWholeAfterOpenAndClose(Bench bench) throws Exception {
        try (PsmLab.Run run = PsmLab.launch(bench, getClass(), "openCloseAndTerminate")) {
            assertThat(run.nextLine()).isEqualTo("20 nulls");
            assertThat(run.nextLine()).isEqualTo("the hook ran");
            assertThat(run.child().errors()).isEmpty();
        }
    }

    static void openCloseAndTerminate() throws IOException, InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the hook ran")));
        List<String> handlers = signalHandlers();
        String affinity = affinity();
        Fabrics.discover(PsmLab.hints()).best();
        assertThat(signalHandlers()).as("after the load").isEqualTo(handlers);
        for (int i = 0; i < 2; i++) {
            try (Rig rig = PsmLab.rig()) {
                Rig.Pair pair = rig.pair();
                pair.a().reach(pair.b());
                assertThat(signalHandlers()).as("while open").isEqualTo(handlers);
            }
        }
        assertThat(signalHandlers()).as("after the close").isEqualTo(handlers);
        assertThat(affinity()).isEqualTo(affinity);
        System.out.println(countNulls() + " nulls");
        Function.getFunction("c", "kill")
                .invokeInt(new Object[] {(int) ProcessHandle.current().pid(), 15});
        Thread.sleep(Subject.PATIENCE.toMillis());
    }

    /** Each signal's handler and flags, but for SA_RESTORER, which libc adds to whatever it installs. */
    private static List<String> signalHandlers() {
        return IntStream.range(1, 32)
                .mapToObj(signal -> {
                    byte[] action = new byte[256];
                    Function.getFunction("c", "sigaction").invokeInt(new Object[] {signal, null, action});
                    int flags = Integer.reverseBytes(ByteBuffer.wrap(action).getInt(SA_FLAGS)) & ~0x04000000;
                    return signal + " " + Arrays.toString(Arrays.copyOf(action, Long.BYTES)) + " " + flags;
                })
                .toList();
    }

    private static String affinity() throws IOException {
        return Files.readAllLines(Path.of("/proc/thread-self/status")).stream()
                .filter(line -> line.startsWith("Cpus_allowed_list"))
                .findFirst()
                .orElseThrow();
    }

    /** Compiled code finds a null by the fault that it causes. */
    private static int countNulls() {
        int[][] rows = {new int[1], null};
        int nulls = 0;
        for (int i = 1; i <= 20_000_000; i++) {
            try {
                rows[i % 1_000_000 == 0 ? 1 : 0][0]++;
            } catch (NullPointerException e) {
                nulls++;
            }
        }
        return nulls;
    }

    @Test
    void theShmDeviceThatCrashesIsRefused() throws Exception {
        PsmLab.run(Bench.PSM_AS_SHIPPED, getClass(), "openBrokenShm");
    }

    static void openBrokenShm() {
        assertThatThrownBy(() -> Fabrics.open(PsmLab.hints()))
                .isInstanceOf(FabricException.class)
                .hasMessageContaining("leave shm out of PSM_DEVICES");
        Fabrics.open(PsmLab.hints().set(PsmProvider.DEVICES, "self")).close();
    }

    @Test
    void mistakesAreRefusedWithTheReason() throws Exception {
        PsmLab.run(Bench.PSM2, getClass(), "makeMistakes");
    }

    static void makeMistakes() throws IOException {
        Hints hints = PsmLab.hints();
        try (Rig rig = PsmLab.rig()) {
            Host host = rig.host();
            Address chosen = host.domain
                    .openEndpoint(host.options().bind(Address.parse("psm2://any:7400")))
                    .address();
            assertThat(chosen.port()).isEqualTo(7400);
            assertThatThrownBy(() -> Fabrics.open(hints.bind(Address.parse("psm2://node7:7401"))))
                    .hasMessageContaining("psm2://any:7400");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> host.open().peers().insert(Address.parse("psm2://node7:7400")))
                    .withMessageContaining("that the peer's endpoint reports");
            assertThatThrownBy(() -> Fabrics.open(hints.set(Psm2Provider.UUID, "a second job")))
                    .isInstanceOf(FabricException.class)
                    .hasMessageContaining("one PSM2 endpoint for its whole life");
        }
    }
}
