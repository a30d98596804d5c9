package dev.weft.benchmarks.tables;

import dev.weft.benchmarks.peers.Duel.Library;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The table of Weft beside its peers. */
@CommandLine.Command(
        name = "compare",
        sortOptions = false,
        description = "Runs Weft, its peers and the machine's floors in turn on loopback, and prints their medians.")
public final class Compare extends Measuring {
    /** Weft's speed is to be at least this multiple of the peer's. */
    private record Goal(double ratio, String peer) {}

    /** The usual rows. */
    private static final Map<String, List<Goal>> GOALS = new LinkedHashMap<>();

    static {
        goals("shm-lat-8", new Goal(1, "UCX"), new Goal(1 / 0.6, "libfabric"));
        goals("shm-stream-8", new Goal(2, "UCX"), new Goal(4, "libfabric"));
        goals("shm-stream-4k", new Goal(1, "UCX"), new Goal(1.5, "libfabric"));
        goals("shm-stream-1m", new Goal(2, "UCX"), new Goal(2, "libfabric"));
        goals("shm-write-1m", new Goal(2, "UCX"));
        goals("shm-atomic-8", new Goal(2, "UCX"));
        goals("tcp-lat-8", new Goal(1 / 1.1, "Floor"), new Goal(1, "libfabric"));
        goals("tcp-stream-8", new Goal(15, "libfabric"), new Goal(4, "Netty"));
        goals("tcp-stream-4k", new Goal(5, "libfabric"), new Goal(2, "Netty"));
        goals("tcp-stream-1m", new Goal(0.95, "Floor"), new Goal(1, "libfabric"));
        goals("udp-lat-8", new Goal(2, "libfabric"), new Goal(1, "Aeron"));
        goals("udp-stream-8", new Goal(20, "libfabric"), new Goal(1, "Aeron"));
        goals("udp-stream-4k", new Goal(2, "Aeron"));
        goals("udp-stream-1m", new Goal(5, "libfabric"));
        goals("udp1500-stream-1m", new Goal(5, "libfabric"));
    }

    @Mixin
    private Installed installed = new Installed();

    @Option(names = "--mpi", paramLabel = "DIR", description = "An MPI for the collectives; give it once for each")
    private List<Path> mpis = new ArrayList<>();

    @Option(
            names = "--only",
            paramLabel = "PEERS",
            split = ",",
            description = "Of floor, libfabric, ucx, jucx, aeron and netty")
    private List<String> only = new ArrayList<>();

    @Option(names = "--defaults", description = "Also time Weft's thread-safe mode with automatic progress")
    private boolean defaults;

    @Parameters(
            paramLabel = "ROW",
            description = "PATH-TEST-SIZE, with a path of shm, route, tcp, udp, udp1500 or psm2 and a test of fi_bench;"
                    + " or a pattern over the usual rows, such as shm or 'tcp-stream-*'")
    private List<String> rowNames = new ArrayList<>();

    Compare() {
        super(5, 0.5);
    }

    public static void main(String[] arguments) {
        System.exit(new Compare().parser().execute(arguments));
    }

    private static void goals(String row, Goal... goals) {
        GOALS.put(row, List.of(goals));
    }

    @Override
    void measure() {
        List<Row> rows = rows();
        List<Contender> others =
                others().filter(other -> rows.stream().anyMatch(other::does)).toList();
        List<Contender> all =
                Stream.concat(Stream.of(Weft.PLAIN), others.stream()).toList();
        Table.head(Command.of("Row", all.stream().map(Contender::title).toList(), "Goal")
                .words());
        for (List<Row> heat : Race.heats(rows)) {
            Race race = new Race(all, heat, runs, seconds);
            heat.forEach(row -> print(row, others, race));
        }
        System.out.println("\nMedians of " + runs + " runs. In brackets is Weft's speed as a multiple of the other's.");
    }

    private List<Row> rows() {
        return (rowNames.isEmpty() ? List.of("*") : rowNames)
                .stream()
                        .flatMap(name -> (Row.parse(name).isPresent()
                                        ? List.of(name)
                                        : Table.select(name, GOALS.keySet()))
                                .stream())
                        .map(name -> Row.parse(name).orElseThrow())
                        .toList();
    }

    private Stream<Contender> others() {
        List<Contender> others = new ArrayList<>(defaults ? List.of(Weft.with("--defaults")) : List.of());
        List<String> names = List.of("floor", "libfabric", "ucx", "jucx", "aeron", "netty");
        for (String name : Table.select(
                only.stream().map(each -> each.toLowerCase(Locale.ROOT)).toList(), names)) {
            others.addAll(
                    switch (name) {
                        case "floor" -> List.of(Yardsticks.floor());
                        case "libfabric" -> installed.libfabric();
                        case "ucx" -> installed.ucx();
                        case "jucx" ->
                            installed.ucx().isEmpty() ? List.of() : List.of(JavaPeer.jucx(installed.prefix()));
                        case "aeron" -> List.of(JavaPeer.aeron());
                        default -> List.of(JavaPeer.netty(Library.NETTY));
                    });
        }
        mpis.forEach(prefix -> others.add(Yardsticks.mpi(prefix, others.size())));
        return others.stream();
    }

    private static void print(Row row, List<Contender> others, Race race) {
        List<String> cells = new ArrayList<>(List.of(row.toString(), row.show(race.medianUsec(Weft.PLAIN, row))));
        for (Contender other : others) {
            cells.add(
                    other.does(row)
                            ? row.show(race.medianUsec(other, row)) + " ("
                                    + Table.figure(race.speedRatio(Weft.PLAIN, other, row)) + ")"
                            : "");
        }
        cells.add(verdicts(row, Weft.PLAIN, others, race));
        Table.line(cells);
    }

    static String verdicts(Row row, Contender weft, List<Contender> others, Race race) {
        return GOALS.getOrDefault(row.toString(), List.of()).stream()
                .map(goal -> Table.figure(goal.ratio()) + " × " + goal.peer() + ": "
                        + others.stream()
                                .filter(other -> other.title().startsWith(goal.peer()))
                                .map(other -> Table.verdict(race.speedRatio(weft, other, row) >= goal.ratio()))
                                .findFirst()
                                .orElse("not run"))
                .collect(Collectors.joining("; "));
    }
}
