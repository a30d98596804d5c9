package dev.weft.tests;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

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

    /** As {@link #require}, for a shell command that must succeed. */
    public static void requireCommand(String command, String needs) throws IOException, InterruptedException {
        Process probe = new ProcessBuilder("sh", "-c", command)
                .redirectErrorStream(true)
                .start();
        String output = new String(probe.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        require(probe.waitFor() == 0, "this test needs " + needs + ": " + output.strip());
    }
}
