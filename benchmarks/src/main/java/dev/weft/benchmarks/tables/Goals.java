package dev.weft.benchmarks.tables;

import static java.util.Objects.requireNonNull;

import dev.weft.benchmarks.peers.Duel.Library;
import dev.weft.cli.ToolException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

/** The table of the goals that hold on every path. */
@CommandLine.Command(name = "goals", sortOptions = false, description = "Measures the goals that hold on every path.")
public final class Goals extends Measuring {
    private record Check(String goal, Supplier<Outcome> measurement) {}

    @Parameters(paramLabel = "ROW", description = "A name or a pattern, such as shm-p99, tcp or cliffs (default: all)")
    private List<String> globs = new ArrayList<>();

    private final Map<String, Check> checks = new LinkedHashMap<>();

    Goals() {
        super(1, 0.5);
        List<Medium> usual = Medium.USUAL;
        add("garbage", usual, "under 1 B an operation, JMH's own included", Goals::garbage);
        String defaults = "1.5 × the lock-free time, or 25 ns more";
        add("defaults-lat", usual, defaults, medium -> defaults(new Row(medium, "lat", Long.BYTES)));
        add("defaults-stream", usual, defaults, medium -> defaults(new Row(medium, "stream", Long.BYTES)));
        add("p99", usual, "within 2 × the median", this::tail);
        add("blocking", List.of(Medium.TCP), "ahead of Netty", this::blocking);
        add("crowded", List.of(Medium.TCP), "ahead of Netty, with every core computing", this::crowded);
        add("matching", List.of(Medium.SHM), "among 10,000 within 2 × among 10", Goals::matching);
        add("peers", usual, "with 1,000 idle peers within 1.5 × with none", this::idlePeers);
        add(
                "memory",
                List.of(Medium.TCP),
                "16 KiB an idle peer",
                medium -> atMost(16, Idleness.bytesPerPeer(medium) / 1024, "KiB"));
        add(
                "cpu",
                usual,
                "a blocked reader under 1% of a core",
                medium -> atMost(1, 100 * Idleness.blockedCpuShare(medium), "%"));
        checks.put("fi_info", new Check("0.4 s from start to exit", Goals::startUp));
        add(
                "cliffs",
                usual,
                "no size below " + Cliffs.MIN_RATIO + " × a smaller one",
                medium -> new Cliffs(medium).search());
    }

    public static void main(String[] arguments) {
        System.exit(new Goals().parser().execute(arguments));
    }

    private void add(String name, List<Medium> media, String goal, Function<Medium, Outcome> measurement) {
        media.forEach(medium -> checks.put(medium + "-" + name, new Check(goal, () -> measurement.apply(medium))));
    }

    @Override
    void measure() {
        List<String> names = Table.select(globs, checks.keySet());
        Table.head(List.of("Row", "Goal", "Result", "Verdict"));
        for (String name : names) {
            Check check = requireNonNull(checks.get(name));
            Outcome outcome = check.measurement().get();
            Table.line(List.of(name, check.goal(), outcome.result(), Table.verdict(outcome.met())));
        }
    }

    private static Outcome atMost(double limit, double value, String unit) {
        return new Outcome(Table.figure(value, unit), value <= limit);
    }

    private Outcome defaults(Row row) {
        return against(row, Weft.with("--defaults"), Weft.PLAIN, 1.5, 0.025);
    }

    private Outcome blocking(Medium medium) {
        return against(
                latency(medium),
                Weft.with("--wait", "block", "--defaults"),
                JavaPeer.netty(Library.NETTY_BLOCKING),
                1,
                0);
    }

    private Outcome crowded(Medium medium) {
        List<Thread> computing = Stream.generate(() -> Thread.ofPlatform().start(() -> {
                    while (!Thread.interrupted()) {}
                }))
                .limit(Runtime.getRuntime().availableProcessors())
                .toList();
        try {
            return blocking(medium);
        } finally {
            computing.forEach(Thread::interrupt);
        }
    }

    private Outcome idlePeers(Medium medium) {
        return against(latency(medium), Weft.with("--idle", 1000), Weft.PLAIN, 1.5, 0);
    }

    /** Met if one's time is within a multiple of the other's, or within a margin of it. */
    private Outcome against(Row row, Contender one, Contender other, double maxRatio, double marginUsec) {
        Race race = new Race(List.of(one, other), List.of(row), runs, seconds);
        double ratio = race.speedRatio(other, one, row);
        double usec = race.medianUsec(one, row);
        double otherUsec = race.medianUsec(other, row);
        return new Outcome(times(ratio, usec, otherUsec), ratio <= maxRatio || usec - otherUsec <= marginUsec);
    }

    private Outcome tail(Medium medium) {
        List<Weft.Times> all = Stream.generate(
                        () -> Weft.PLAIN.run(List.of(latency(medium)), seconds).getFirst())
                .limit(runs)
                .toList();
        double ratio = Table.median(all.stream().mapToDouble(times -> times.p99Usec() / times.p50Usec()));
        return new Outcome(
                times(
                        ratio,
                        Table.median(all.stream().mapToDouble(Weft.Times::p99Usec)),
                        Table.median(all.stream().mapToDouble(Weft.Times::p50Usec))),
                ratio <= 2);
    }

    private static Row latency(Medium medium) {
        return new Row(medium, "lat", Long.BYTES);
    }

    private static String times(double ratio, double usec, double otherUsec) {
        return Table.figure(ratio, "×: ") + Table.figure(usec, "µs against ") + Table.figure(otherUsec, "µs");
    }

    private static Outcome garbage(Medium medium) {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include("\\.(Messages.tagged|SmallMessages.inject|RemoteAtomics.fetchAdd)$")
                .param("driving", "DEFAULTS")
                .param("memory", "DIRECT")
                .param("size", "4096")
                .addProfiler(GCProfiler.class);
        double bytes = jmh(options, medium).stream()
                .mapToDouble(run -> requireNonNull(run.getSecondaryResults().get("gc.alloc.rate.norm"))
                        .getScore())
                .max()
                .orElseThrow();
        return atMost(1, bytes, "B");
    }

    private static Outcome matching(Medium medium) {
        Collection<RunResult> results =
                jmh(new OptionsBuilder().include("\\.Matching\\.").param("driving", "MANUAL"), medium);
        Function<String, Double> ratio = waiting -> score(results, waiting, "10000") / score(results, waiting, "10");
        double posted = ratio.apply("POSTED");
        double unexpected = ratio.apply("UNEXPECTED");
        return new Outcome(
                Table.figure(posted, "× posted, ") + Table.figure(unexpected, "× unexpected"),
                Math.max(posted, unexpected) <= 2);
    }

    private static double score(Collection<RunResult> results, String waiting, String depth) {
        return results.stream()
                .filter(run -> run.getParams().getParam("waiting").equals(waiting)
                        && run.getParams().getParam("depth").equals(depth))
                .findFirst()
                .orElseThrow()
                .getPrimaryResult()
                .getScore();
    }

    private static Collection<RunResult> jmh(ChainedOptionsBuilder options, Medium medium) {
        try {
            return new Runner(options.param("provider", medium.provider)
                            .warmupIterations(3)
                            .warmupTime(TimeValue.milliseconds(500))
                            .measurementIterations(1)
                            .shouldFailOnError(true)
                            .verbosity(VerboseMode.SILENT)
                            .build())
                    .run();
        } catch (RunnerException e) {
            throw new ToolException("JMH failed, and benchmarks/jmh shows why", e);
        }
    }

    private static Outcome startUp() {
        Command info = Command.of(Command.ROOT.resolve("bin/fi_info"));
        info.lines(); // It may build, and archive its classes.
        double seconds = Table.median(DoubleStream.generate(() -> {
                    long startNs = System.nanoTime();
                    info.lines();
                    return (System.nanoTime() - startNs) / 1e9;
                })
                .limit(5));
        return atMost(0.4, seconds, "s");
    }
}
