package dev.weft.tests;

import org.junit.jupiter.api.Nested;

/** The promises under failure, overload and misuse, with real processes. A provider joins with a subclass. */
abstract class FaultSuite {
    /** The place of a class whose cases fill every core. In CI the virtual machine has left its core by then. */
    static final int LAST = Integer.MAX_VALUE;

    private final Subject subject;

    FaultSuite(Subject subject) {
        this.subject = subject;
    }

    @Nested
    class PeerFailures extends PeerFailureCases {
        PeerFailures() {
            super(FaultSuite.this.subject);
        }
    }

    @Nested
    class Churn extends ChurnCases {
        Churn() {
            super(FaultSuite.this.subject);
        }
    }

    @Nested
    class Overload extends OverloadCases {
        Overload() {
            super(FaultSuite.this.subject);
        }
    }

    @Nested
    class ClosingRaces extends ClosingRaceCases {
        ClosingRaces() {
            super(FaultSuite.this.subject);
        }
    }
}
