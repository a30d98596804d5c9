package dev.weft.cli.bench;

import dev.weft.Capability;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Progress;
import dev.weft.Settings;
import dev.weft.Threading;
import dev.weft.cli.Names;
import dev.weft.cli.ToolException;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.net.ssl.SSLContext;
import picocli.CommandLine.Option;

/** The options that change how both sides do the same tests. The client sends them to the server as JSON. */
final class Variant {
    private static final int MAX_THREADS = 256;
    private static final int MAX_COUNT = 1_000_000;

    @Option(names = "--defaults", description = "Time the thread-safe mode with automatic progress")
    boolean defaults;

    @Option(
            names = {"-e", "--endpoint"},
            paramLabel = "TYPE",
            description = "rdm, msg or dgram (default: rdm)")
    private String type = "rdm";

    @Option(names = "--untagged", description = "Send untagged messages, as dgram always does")
    private boolean untagged;

    @Option(names = "--memory", paramLabel = "KIND", description = "direct, heap or region (default: direct)")
    private String memory = "direct";

    @Option(
            names = "--wait",
            paramLabel = "HOW",
            description = "poll, block, counter, futures or calls (default: poll)")
    private String waiting = "poll";

    @Option(names = "--threads", paramLabel = "N", description = "Threads that share each side's endpoint")
    int threads = 1;

    @Option(names = "--posted", paramLabel = "N", description = "Receives on each side that never match")
    int posted;

    @Option(names = "--idle", paramLabel = "N", description = "Idle peers that are connected to each side")
    int idle;

    @Option(
            names = "--beside",
            paramLabel = "PROVIDERS",
            split = ",",
            description = "Providers that each JVM uses first")
    List<String> beside = new ArrayList<>();

    @Option(names = "--tls", description = "Encrypt, with the stores of the javax.net.ssl properties")
    private boolean tls;

    EndpointType type() {
        return parse("endpoint type", type, EndpointType.values());
    }

    Buffers.Kind memory() {
        return parse("kind of memory", memory, Buffers.Kind.values());
    }

    Waiting waiting() {
        return parse("way to wait", waiting, Waiting.values());
    }

    boolean tagged() {
        return !untagged && type() != EndpointType.DGRAM;
    }

    /** Refuses options that do not go with each other, or with one of the tests. */
    void check(List<Test> tests) {
        memory();
        require(threads >= 1 && threads <= MAX_THREADS, "--threads must be from 1 to " + MAX_THREADS);
        require(
                Math.min(posted, idle) >= 0 && Math.max(posted, idle) <= MAX_COUNT,
                "--posted and --idle must be from 0 to " + MAX_COUNT);
        require(tagged() || (posted == 0 && threads == 1), "--posted and --threads need tagged messages");
        require(idle == 0 || type() == EndpointType.RDM, "--idle needs an rdm endpoint");
        require(threads == 1 || waiting() == Waiting.POLL, "--threads needs --wait poll");
        for (Test test : tests) {
            require(threads == 1 || test.sendsMessages(), "--threads does not go with the " + test + " test");
            require(waiting().suits(test), "--wait " + waiting + " does not go with the " + test + " test");
        }
    }

    /** The hints of an endpoint for these tests. */
    Hints hints(String allowed, List<Test> tests) {
        Hints hints = inMode(Hints.of(type()))
                .provider(allowed)
                .require(tagged() ? Capability.TAGGED : Capability.MSG)
                .require(tests.stream().map(test -> test.needs).toArray(Capability[]::new));
        if (posted > 0 || threads > 1) {
            int receives = Settings.NONE.get(Settings.RECEIVE_LIMIT) + posted + threads * Workload.WINDOW;
            hints = hints.set(Settings.RECEIVE_LIMIT, receives);
        }
        try {
            return tls ? hints.tls(SSLContext.getDefault()) : hints;
        } catch (NoSuchAlgorithmException e) {
            throw new ToolException("cannot read the stores for --tls: " + e.getCause());
        }
    }

    Hints inMode(Hints hints) {
        return defaults || threads > 1 || waiting().needsThreadSafety()
                ? hints
                : hints.threading(Threading.DOMAIN).progress(Progress.MANUAL);
    }

    private static <T extends Enum<T>> T parse(String kind, String text, T[] values) {
        return Names.parse(kind, text, values, value -> value.name().toLowerCase(Locale.ROOT));
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new ToolException(otherwise);
        }
    }
}
