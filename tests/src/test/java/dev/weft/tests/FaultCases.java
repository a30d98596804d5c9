package dev.weft.tests;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What each group of cases in a {@link FaultSuite} starts with. They run side by side, since most of them wait. */
@Timeout(300)
@Execution(ExecutionMode.CONCURRENT)
abstract class FaultCases {
    /** Long enough that a busy machine does not starve a healthy peer for all of it. */
    static final Duration TIMEOUT = Duration.ofSeconds(Long.getLong("weft.patience.silence.seconds", 3));

    final Subject subject;
    final Rig rig;
    final Children children = new Children();

    FaultCases(Subject subject) {
        this.subject = subject;
        rig = subject.rig();
    }

    /** The JVM option that gives a child this peer timeout. */
    static String timeoutOption(Duration timeout) {
        return "-Dweft.peer.timeout=" + timeout.toMillis() + "ms";
    }

    /** Closing waits for the children's answers, so those that live are set to poll. */
    @AfterEach
    void close() throws IOException {
        try (children) {
            children.tellAll("sink");
            rig.close();
        }
    }
}
