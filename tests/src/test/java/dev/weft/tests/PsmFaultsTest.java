package dev.weft.tests;

import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.weft.Progress;
import dev.weft.tests.PsmLab.Bench;
import dev.weft.tests.security.NativeFabricCases;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The cases of a {@link FaultSuite} on the libraries' shm devices, each in a job of its own. There a restarted process has a
 * new address, and a kill in mid-transfer can wedge the survivor: {@link PsmProcessTest} has the kills.
 */
@Timeout(900)
@Order(FaultSuite.LAST)
class PsmFaultsTest {
    /** The two libraries share all of Weft's code but their bindings, so by default the older has only these. */
    private static final Set<String> USUAL_ON_PSM = Set.of("longPause", "lastFirst", "crossingDials", "closingRaces");

    static Stream<Arguments> thePromisesHold() {
        return Stream.of(Bench.PSM2, Bench.PSM_WITH_ALLOCATOR)
                .flatMap(bench -> Stream.of(
                                "shortPause",
                                "longPause",
                                "slowReceiver",
                                "computingPeer",
                                "flood",
                                "lastFirst",
                                "stalledReaders",
                                "descriptorLimit",
                                "limitsOfFour",
                                "crossingDials",
                                "shortLivedClients",
                                "closingRaces")
                        .filter(method -> bench == Bench.PSM2 || Effort.THOROUGH || USUAL_ON_PSM.contains(method))
                        .map(method -> Arguments.of(bench, method)));
    }

    @ParameterizedTest
    @Execution(CONCURRENT)
    @MethodSource
    @Rule({"6.7", "2.7", "1.3", "3.10"})
    void thePromisesHold(Bench bench, String method) throws Exception {
        PsmLab.run(bench, getClass(), method, "-Dweft.log.prov=core");
    }

    @ParameterizedTest
    @Execution(CONCURRENT)
    @CsvSource({
        "PSM2, close-and-halt, AUTO",
        "PSM2, close-and-halt, MANUAL",
        "PSM2, exit, AUTO",
        "PSM2, return, AUTO",
        "PSM_WITH_ALLOCATOR, close-and-halt, AUTO",
        "PSM_WITH_ALLOCATOR, close-and-halt, MANUAL",
        "PSM_WITH_ALLOCATOR, exit, AUTO",
        "PSM_WITH_ALLOCATOR, return, AUTO"
    })
    @Rule({"6.3", "6.9"})
    void everythingArrivesFromAProcessThatEndsAtOnce(Bench bench, String ending, Progress progress) throws Exception {
        int exits = Integer.getInteger("weft.exits", 1);
        String[] options = {
            "-Dending=" + ending, "-Dprogress=" + progress, "-Dweft.exits=" + (bench == Bench.PSM2 ? exits : 1)
        };
        // On PSM, a process that has exited keeps later ones from joining, so each exit has a job of its own.
        for (int jobs = bench == Bench.PSM2 ? 1 : exits; jobs > 0; jobs--) {
            PsmLab.run(bench, getClass(), "exits", options);
        }
    }

    static void exits() throws Throwable {
        run(
                failures(),
                cases -> cases.everythingArrivesFromAProcessThatEndsAtOnce(
                        System.getProperty("ending"), Progress.valueOf(System.getProperty("progress"))));
    }

    private static <C extends FaultCases> void run(C cases, ThrowingConsumer<C> chosen) throws Throwable {
        try {
            chosen.accept(cases);
        } finally {
            cases.close();
            for (Child child : cases.children.all()) {
                PsmLab.sweep(child);
            }
        }
    }

    private static PeerFailureCases failures() {
        return new PeerFailureCases(PsmLab.subject()) {};
    }

    private static OverloadCases overloads() {
        return new OverloadCases(PsmLab.subject()) {};
    }

    private static ChurnCases churn() {
        return new ChurnCases(PsmLab.subject()) {};
    }

    static void shortPause() throws Throwable {
        run(failures(), PeerFailureCases::aShortPauseFailsNothing);
    }

    static void longPause() throws Throwable {
        run(failures(), PeerFailureCases::afterALongPauseBothRecoverAndThePausedSideBlamesNobody);
    }

    static void slowReceiver() throws Throwable {
        run(failures(), PeerFailureCases::aPeerThatPostsNoReceiveIsNotDead);
    }

    static void computingPeer() throws Throwable {
        run(failures(), PeerFailureCases::aPeerThatComputesUnderManualProgressIsNotDeadWhereTheKernelKeepsItsLink);
    }

    static void flood() throws Throwable {
        run(overloads(), OverloadCases::aFloodStaysWithinTheStatedCapAndAllArrivesLater);
    }

    static void lastFirst() throws Throwable {
        run(overloads(), OverloadCases::theLastOfAThousandUnexpectedMessagesCanBeReceivedFirst);
    }

    static void stalledReaders() throws Throwable {
        run(overloads(), OverloadCases::manyPeersThatDoNotReadExhaustNoMemory);
    }

    static void descriptorLimit() throws Throwable {
        run(overloads(), OverloadCases::atTheDescriptorLimitNothingSpinsAndServiceResumes);
    }

    static void limitsOfFour() throws Throwable {
        run(overloads(), OverloadCases::limitsOfFourAndALateReaderLoseNoCompletion);
    }

    static void crossingDials() throws Throwable {
        run(churn(), ChurnCases::bothSidesSendFirstAtOnceAThousandTimesAmongRestarts);
    }

    static void shortLivedClients() throws Throwable {
        run(churn(), ChurnCases::tenThousandClientsThatSendAndLeaveAllArriveAndLeaveNothingBehind);
    }

    @ParameterizedTest
    @Execution(CONCURRENT)
    @EnumSource(names = {"PSM2", "PSM_WITH_ALLOCATOR"})
    void strangersKeysAndTls(Bench bench) throws Exception {
        PsmLab.run(bench, getClass(), "security");
    }

    static void security() throws Exception {
        NativeFabricCases.run(PsmLab.generation().scheme());
    }

    static void closingRaces() throws Throwable {
        run(
                new ClosingRaceCases(PsmLab.subject()) {},
                ClosingRaceCases::closingAnythingUnderOtherThreadsEndsTheirCallsAndFreesTheirBuffers);
    }
}
