package dev.weft.cli.bench;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.NameFilter;
import dev.weft.cli.Control;
import dev.weft.cli.Names;
import dev.weft.cli.Offers;
import dev.weft.cli.Sizes;
import dev.weft.cli.Tool;
import dev.weft.cli.ToolException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command. */
@Command(
        name = "fi_bench",
        sortOptions = false,
        description = "Times Weft between two processes. By itself it starts its peer on this host."
                + " Under mpiexec or srun it times collectives.")
public final class FiBench extends Tool {
    static final String SERVE_PARENT = "--serve-parent";

    /** The time that all jobs together may take when the user sets none. */
    private static final double DEFAULT_BUDGET_SECONDS = 40;

    @Option(
            names = {"-p", "--provider"},
            paramLabel = "PROVIDER",
            description =
                    "This provider alone; sockets,shm is sockets with the same-host route (default: each in turn)")
    private String allowed = "";

    @Option(
            names = {"-t", "--test"},
            paramLabel = "TESTS",
            description =
                    "Of lat, stream, duplex, write, read and atomic, or of barrier, allreduce and alltoall (default: lat,stream)")
    private List<String> testLists = new ArrayList<>();

    @Option(
            names = {"-S", "--sizes"},
            paramLabel = "SIZES",
            split = ",",
            description = "As in 8,4k,1m, up to 1g; or all, the powers of two up to 4m")
    private List<String> sizeTexts = new ArrayList<>();

    @Option(names = "--seconds", paramLabel = "N", description = "The time for each mean (default: 1 or less)")
    private @Nullable Double seconds;

    @Option(
            names = {"-c", "--check"},
            description = "Check every message, also while timing")
    private boolean checked;

    @Option(names = "--warm-up", paramLabel = "N", description = "The most seconds for each warm-up")
    private @Nullable Double warmUpSeconds;

    @Option(names = "--cold", description = "Time the first " + Timing.COLD_OPERATIONS + " operations of new JVMs")
    private boolean cold;

    @Mixin
    private Variant variant = new Variant();

    @Option(names = "--json", description = "Print one JSON object a line")
    private boolean json;

    @Option(names = "--listen", paramLabel = "[HOST:]PORT", description = "Serve one client, which chooses the tests")
    private @Nullable String listen;

    @Option(names = SERVE_PARENT, hidden = true)
    private @Nullable String parent;

    @Parameters(arity = "0..1", paramLabel = "HOST:PORT", description = "A server that was started with --listen")
    private @Nullable String server;

    public static void main(String[] arguments) {
        System.exit(new FiBench().parser().execute(arguments));
    }

    @Override
    public Integer call() throws InterruptedException {
        CommandLine line = commandLine();
        Report report = new Report(line.getOut(), line.getErr(), json);
        if (parent != null) {
            return serveParent(socket(parent));
        }
        if (listen != null) {
            serve(listen, report);
            return 0;
        }
        List<Job> jobs = jobs();
        if (jobs.stream().anyMatch(job -> job.test().isCollective())) {
            measureCollectives(jobs, report);
            return 0;
        }
        List<Meeting> meetings = meetings(jobs);
        Timing.Plan plan = plan(jobs.size() * meetings.size());
        int status = 0;
        // On this host each provider gets a fresh server, so that one's failure does not hide the others.
        for (List<Meeting> batch : server != null
                ? List.of(meetings)
                : meetings.stream().map(List::of).toList()) {
            try (LocalServer local = new LocalServer();
                    Control control = server != null ? Control.dial(socket(server), 0) : local.start()) {
                Meeting.greet(control);
                batch.forEach(meeting -> measure(meeting, control, jobs, plan, report));
                control.sendText("");
            } catch (RuntimeException e) {
                report.clearProgress();
                status = Tool.report(e, line);
            }
        }
        return status;
    }

    private void measure(Meeting meeting, Control control, List<Job> jobs, Timing.Plan plan, Report report) {
        Info info = meeting.offer(control);
        if (!control.localAddress().isLoopbackAddress()
                && allowed.isEmpty()
                && !info.offer().capabilities().contains(Capability.REMOTE_COMM)) {
            return;
        }
        meeting.send(control);
        String refusal = control.takeText("its answer");
        if (refusal.isEmpty()) {
            Venue.hold(
                    info,
                    variant,
                    control,
                    false,
                    report::note,
                    side -> Client.run(meeting.provider(), side, jobs, plan, report));
        } else if (allowed.isEmpty() && server != null) {
            report.note("left out " + meeting.provider() + ", since on the server " + refusal);
        } else {
            throw new ToolException(ToolException.NO_MATCH, "on the server " + refusal);
        }
    }

    private void measureCollectives(List<Job> jobs, Report report) throws InterruptedException {
        if (server != null || !jobs.stream().allMatch(job -> job.test().isCollective())) {
            throw new ToolException(
                    "barrier, allreduce and alltoall run under mpiexec, with no server and no other test");
        }
        if (jobs.stream().anyMatch(job -> job.test() == Test.ALLREDUCE && job.size() % Double.BYTES != 0)) {
            throw new ToolException("allreduce sums doubles, so its sizes are multiples of 8");
        }
        CommandSpec variants = CommandSpec.forAnnotatedObject(new Variant());
        for (OptionSpec option : commandLine().getParseResult().matchedOptions()) {
            String name = option.longestName();
            if (!name.equals("--defaults") && variants.findOption(name) != null) {
                throw new ToolException(name + " does not go with barrier, allreduce and alltoall");
            }
        }
        Hints hints = variant.hints(allowed, List.of());
        Offers.matching(hints);
        Ranks.run(hints, jobs, plan(jobs.size()), report);
    }

    private void serve(String address, Report report) {
        if (server != null || commandLine().getParseResult().matchedOptions().size() > 1) {
            throw new ToolException("--listen takes no other argument: the client chooses the tests");
        }
        InetSocketAddress local =
                address.matches("[0-9]{1,5}") ? new InetSocketAddress(Integer.parseInt(address)) : socket(address);
        try (Control control = Control.accept(local, bound -> report.note("listening on " + Control.text(bound)))) {
            Server.serve(control, report::note);
        }
    }

    /** The parent reports whatever goes wrong, on either side. */
    private static int serveParent(InetSocketAddress address) {
        try (Control control = Control.dial(address, 0)) {
            try {
                Server.serve(control, note -> {});
                return 0;
            } catch (ToolException e) {
                control.sendFailure(e);
                return e.status();
            }
        }
    }

    private List<Job> jobs() {
        List<Test> tests = testLists.stream()
                .flatMap(list -> Names.split(list).stream())
                .map(name -> Names.parse("test", name, Test.values(), Test::toString))
                .toList();
        int firstPower = tests.contains(Test.ALLREDUCE) ? 3 : 0;
        List<Integer> sizes =
                sizeTexts.stream().flatMap(text -> sizes(text, firstPower)).toList();
        if (tests.equals(List.of(Test.ATOMIC)) && !Test.ATOMIC.defaultSizes.containsAll(sizes)) {
            throw new ToolException("the atomic test is a 64-bit fetch-add, so its size is 8");
        }
        return (tests.isEmpty() ? List.of(Test.LAT, Test.STREAM) : tests)
                .stream()
                        .flatMap(test -> (sizes.isEmpty() || test.hasFixedSize() ? defaultSizes(test) : sizes)
                                .stream().map(size -> new Job(test, size, checked)))
                        .toList();
    }

    /** A window of large datagrams overruns the receiver, and nothing sends them again. */
    private List<Integer> defaultSizes(Test test) {
        return variant.type() == EndpointType.DGRAM ? test.defaultSizes.subList(0, 1) : test.defaultSizes;
    }

    private static Stream<Integer> sizes(String text, int firstPower) {
        if (text.equalsIgnoreCase("all")) {
            return IntStream.rangeClosed(firstPower, 22).mapToObj(power -> 1 << power);
        }
        return Stream.of(Sizes.parse(text));
    }

    /** One for each provider. In a list that also names others, shm is their route to this host and gets none. */
    private List<Meeting> meetings(List<Job> jobs) {
        List<Test> tests = jobs.stream().map(Job::test).distinct().toList();
        variant.check(tests);
        List<String> usable = Offers.matching(variant.hints(allowed, tests)).stream()
                .map(info -> info.provider().name())
                .distinct()
                .toList();
        NameFilter filter = NameFilter.parse(allowed);
        if (!filter.excludes()) {
            // A name that matches nothing is a mistake, even beside one that does.
            filter.names().forEach(name -> Offers.matching(variant.hints(name, tests)));
        }
        boolean routed = !filter.excludes() && filter.names().contains("shm") && usable.size() > 1;
        return usable.stream()
                .filter(name -> !(routed && name.equals("shm")))
                .map(name -> new Meeting(name, routed ? name + ",shm" : name, tests, variant))
                .toList();
    }

    private Timing.Plan plan(int jobs) {
        if (cold && jobs > 1) {
            throw new ToolException("a JVM is cold only once: give --cold one provider, one test and one size");
        }
        double chosen = seconds != null ? seconds : Math.min(1, DEFAULT_BUDGET_SECONDS / Timing.JOB_TIME_FACTOR / jobs);
        return new Timing.Plan(
                nanos("--seconds", chosen), warmUpSeconds == null ? 0 : nanos("--warm-up", warmUpSeconds), cold);
    }

    private static long nanos(String option, double seconds) {
        if (!(seconds >= 0.001 && seconds <= 86_400)) {
            throw new ToolException(option + " must be from 0.001 to 86400, not " + seconds);
        }
        return (long) (seconds * 1e9);
    }

    private static InetSocketAddress socket(String text) {
        String expected = "'" + text + "' is not HOST:PORT, as in node7:7400 or [::1]:7400";
        Address address;
        try {
            address = Address.parse("tcp://" + text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(expected, e);
        }
        if (address.port() == Address.NO_PORT) {
            throw new IllegalArgumentException(expected);
        }
        return address.toSocketAddress();
    }
}
