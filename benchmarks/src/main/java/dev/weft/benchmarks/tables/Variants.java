package dev.weft.benchmarks.tables;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The table of {@code fi_bench}'s variants. */
@CommandLine.Command(
        name = "variants",
        sortOptions = false,
        description = "Times each way to use Weft beside the plain one.")
public final class Variants extends Measuring {
    @Option(
            names = {"-r", "--rows"},
            paramLabel = "ROWS",
            split = ",",
            description = "As compare names them (default: ${DEFAULT-VALUE})")
    private List<String> rowNames = List.of("shm-lat-8", "shm-stream-8");

    @Parameters(paramLabel = "VARIANT", description = "A name or a pattern, such as heap or posted (default: all)")
    private List<String> globs = new ArrayList<>();

    Variants() {
        super(1, 0.5);
    }

    public static void main(String[] arguments) {
        System.exit(new Variants().parser().execute(arguments));
    }

    @Override
    void measure() throws IOException {
        List<Row> rows = rowNames.stream()
                .map(name -> Row.parse(name)
                        .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is not PATH-TEST-SIZE")))
                .toList();
        Path secrets = Files.createTempDirectory("weft-");
        try {
            Map<String, Weft> variants = variants(secrets);
            List<String> names = Table.select(globs, variants.keySet());
            variants.keySet().retainAll(names);
            List<Weft> all = new ArrayList<>(List.of(Weft.PLAIN));
            all.addAll(variants.values());
            Table.head(List.of("Row", "Variant", "Result", "Time ÷ plain"));
            for (List<Row> heat : Race.heats(rows)) {
                Race race = new Race(all, heat, runs, seconds);
                heat.forEach(row -> all.forEach(variant -> Table.line(List.of(
                        row.toString(),
                        variant.title(),
                        row.show(race.medianUsec(variant, row)),
                        Table.figure(race.speedRatio(Weft.PLAIN, variant, row))))));
            }
        } finally {
            Command.delete(secrets);
        }
    }

    private static Map<String, Weft> variants(Path secrets) throws IOException {
        Map<String, Weft> variants = new LinkedHashMap<>();
        variants.put("defaults", Weft.with("--defaults"));
        variants.put("msg", Weft.with("-e", "msg"));
        variants.put("untagged", Weft.with("--untagged"));
        List.of("heap", "region").forEach(kind -> variants.put(kind, Weft.with("--memory", kind)));
        List.of("block", "counter", "futures", "calls").forEach(how -> variants.put(how, Weft.with("--wait", how)));
        variants.put("threads", Weft.with("--threads", 2));
        List.of(10, 1000, 10_000).forEach(count -> variants.put("posted-" + count, Weft.with("--posted", count)));
        List.of(10, 1000).forEach(count -> variants.put("idle-" + count, Weft.with("--idle", count)));
        variants.put("beside", Weft.with("--beside", "shm,sockets,udp"));

        String secret = UUID.randomUUID().toString();
        Path key = Files.writeString(secrets.resolve("key"), secret);
        variants.put("key", new Weft("Weft, shared key", Command.of("env", "FI_KEY_FILE=" + key), Command.of()));
        Path store = secrets.resolve("store.p12");
        Command.of(Path.of(System.getProperty("java.home"), "bin", "keytool"), "-genkeypair", "-keyalg", "EC")
                .with(
                        "-dname",
                        "CN=bench",
                        "-ext",
                        "san=ip:127.0.0.1,dns:localhost",
                        "-keystore",
                        store,
                        "-storepass",
                        secret)
                .lines();
        String stores = "-Djavax.net.ssl.%1$sStore=" + store + " -Djavax.net.ssl.%1$sStorePassword=" + secret;
        String javaOptions = String.join(
                " ", System.getenv().getOrDefault("JAVA_OPTS", ""), stores.formatted("key"), stores.formatted("trust"));
        variants.put("tls", new Weft("Weft --tls", Command.of("env", "JAVA_OPTS=" + javaOptions), Command.of("--tls")));
        return variants;
    }
}
