package dev.weft.tests;

import org.junit.jupiter.api.Test;

/**
 * The cases of a {@link FaultSuite} that suit an emulated machine, for {@code tests/vm/junit}. There a JVM takes half a
 * minute to start, which rules out restarts and churn.
 */
class VerbsFaultsIT {
    private static final Subject ROCE = new Subject("verbs", "rxe0", "verbs");
    private static final Subject IWARP = new Subject("verbs", "siw0", "verbs");

    @Test
    void closingRaces() throws Throwable {
        FaultCases.run(
                new ClosingRaceCases(ROCE) {},
                ClosingRaceCases::closingAnythingUnderOtherThreadsEndsTheirCallsAndFreesTheirBuffers);
    }

    @Test
    void aKillInFullFlow() throws Throwable {
        FaultCases.run(new PeerFailureCases(IWARP, true) {}, PeerFailureCases::aKillInFullFlowEndsEachOperationOnce);
    }

    @Test
    void aLongPause() throws Throwable {
        FaultCases.run(
                new PeerFailureCases(ROCE, true) {},
                PeerFailureCases::afterALongPauseBothRecoverAndThePausedSideBlamesNobody);
    }

    @Test
    void aFlood() throws Throwable {
        FaultCases.run(
                new OverloadCases(IWARP) {
                    @Override
                    int directMib() {
                        return 8;
                    }
                },
                OverloadCases::theLastOfAThousandUnexpectedMessagesCanBeReceivedFirst);
    }
}
