package dev.weft.tests;

import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The cases of a {@link FaultSuite} that suit PSM2's shm device, in a JVM that may load the library. There a restarted
 * process has a new address, and a kill in mid-transfer can wedge the survivor: {@link PsmProcessTest} has the kills.
 */
@Timeout(300)
class Psm2FaultsTest {
    @ParameterizedTest
    @Execution(CONCURRENT)
    @ValueSource(strings = {"shortPause", "longPause", "slowReceiver", "overload", "closingRaces"})
    @Rule({"6.7", "2.7", "1.3", "3.10"})
    void thePromisesHold(String method) throws Exception {
        PsmLab.run(PsmLab.Bench.PSM2, getClass(), method, "-Dweft.log.prov=core");
    }

    private static <C extends FaultCases> void run(C cases, ThrowingConsumer<C> chosen) throws Throwable {
        try {
            FaultCases.run(cases, chosen);
        } finally {
            for (Child child : cases.children.all()) {
                PsmLab.sweep(child);
            }
        }
    }

    private static PeerFailureCases failures() {
        return new PeerFailureCases(PsmLab.subject(), false) {};
    }

    private static OverloadCases overloads() {
        return new OverloadCases(PsmLab.subject()) {
            @Override
            int directMib() {
                return 8;
            }
        };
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

    static void overload() throws Throwable {
        run(overloads(), OverloadCases::aFloodStaysWithinTheStatedCapAndAllArrivesLater);
        run(overloads(), OverloadCases::theLastOfAThousandUnexpectedMessagesCanBeReceivedFirst);
        run(overloads(), OverloadCases::limitsOfFourAndALateReaderLoseNoCompletion);
    }

    static void closingRaces() throws Throwable {
        run(
                new ClosingRaceCases(PsmLab.subject()) {},
                ClosingRaceCases::closingAnythingUnderOtherThreadsEndsTheirCallsAndFreesTheirBuffers);
    }
}
