package dev.weft.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.Address;
import dev.weft.Discovery;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Provider;
import dev.weft.tests.PsmLab.Bench;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The conformance kit on the real libraries. The runs share the modes out among them. */
class PsmConformanceTest {
    private static final String MODE = "weft.psm.mode";
    private static final String PASSED = "passed";

    @TestFactory
    Stream<DynamicTest> psm2InOneProcess() throws Exception {
        return results(Bench.PSM2, "direct", Mode.DOMAIN_MANUAL);
    }

    @TestFactory
    Stream<DynamicTest> psm2BetweenTwoProcesses() throws Exception {
        return results(Bench.PSM2, "relayed", Mode.SAFE_AUTO);
    }

    @TestFactory
    Stream<DynamicTest> psmInOneProcess() throws Exception {
        return results(Bench.PSM_SELF, "direct", Mode.SMALLEST_QUEUES);
    }

    @TestFactory
    Stream<DynamicTest> psmBetweenTwoProcesses() throws Exception {
        return results(Bench.PSM_WITH_ALLOCATOR, "relayed", Mode.SAFE_MANUAL);
    }

    private static Stream<DynamicTest> results(Bench bench, String way, Mode mode) throws Exception {
        // Some cases make the engine log a warning. Whatever the library prints still fails the run.
        List<String> lines =
                PsmLab.run(bench, PsmConformanceTest.class, way, "-D" + MODE + "=" + mode, "-Dweft.log.prov=core");
        assertThat(lines).as("cases that ran").isNotEmpty();
        return lines.stream()
                .map(line -> line.split("\t", 2))
                .map(parts -> dynamicTest(parts[0], () -> assertThat(parts).endsWith(PASSED)));
    }

    static void direct() {
        runKit(Fabrics.discover(PsmLab.hints()).best().provider());
    }

    static void relayed() throws IOException {
        try (Rig rig = Subject.SOCKETS.rig();
                Child relay = PsmLab.start(PsmRelay.class)) {
            Provider real = Fabrics.discover(PsmLab.hints()).best().provider();
            runKit(PsmRelay.through(Address.parse(relay.nextLine(rig)), real));
            relay.tell("end");
            relay.exits(rig);
        }
    }

    private static void runKit(Provider provider) {
        ConformanceKit kit = new ConformanceKit() {
            @Override
            protected Hints hints() {
                return PsmLab.hints();
            }

            @Override
            protected Discovery discover(Hints hints) {
                return Fabrics.discover(hints, List.of(provider));
            }

            @Override
            protected Set<Mode> modes() {
                return Effort.modes(Mode.valueOf(System.getProperty(MODE)));
            }
        };
        kit.conformance().forEach(test -> {
            Throwable failure = catchThrowable(test.getExecutable()::execute);
            System.out.println(test.getDisplayName() + "\t"
                    + (failure == null ? PASSED : failure.toString().replace('\n', ' ')));
        });
    }
}
