package dev.weft.tests;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

/** For tests that need something of the machine, such as a native peer or a privilege. */
public final class Prerequisites {
    private Prerequisites() {}

    /**
     * Skips the test unless the prerequisite is met. Under {@code CI=true} it fails instead, so that no test goes
     * unrun unnoticed.
     *
     * @param otherwise what is missing, and how to get it
     */
    public static void require(boolean met, String otherwise) {
        if (!met && Boolean.parseBoolean(System.getenv("CI"))) {
            throw new AssertionError("CI=true, and " + otherwise);
        }
        assumeTrue(met, otherwise);
    }
}
