package dev.weft;

import static dev.weft.FakeProvider.order;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plug-ins in real jars, whose classes are on no class path. */
@Timeout(60)
public class ProviderPathTest {
    /** Holds up the plug-in that is slow to load. */
    public static final Semaphore RELEASE = new Semaphore(0);

    private static final String PLUGINS = """
            package p;
            import dev.weft.*;
            import java.util.*;
            public class Good implements Provider {
                public String name() { return "good"; }
                public Fabric open(Info info) { throw new FabricException("none"); }
                public void discover(Hints hints, Findings findings) {
                    Device device = new Device(
                            "f", "d", AddressFormat.NAME, null, Device.Kind.KERNEL_STREAM, Device.Role.LOOPBACK, 0);
                    findings.offer(new Offer(device, EndpointType.RDM, "p", Set.of(), Set.of(), 1, 1));
                }
                public static class Newer extends Good { public int spiVersion() { return SPI_VERSION + 1; } }
                public static class Throwing extends Good { { if (true) throw new Error("no firmware"); } }
                public static class Slow extends Good { static { ProviderPathTest.RELEASE.acquireUninterruptibly(); } }
                public static class Unsettled extends Good {
                    public List<Setting<?>> settings() { throw new NoSuchMethodError("Setting.ofColour"); }
                }
                public static class Stranger {}
                public static class Needy extends Good { public String name() { return Library.name(); } }
                public static class Library { static String name() { return "needy"; } }
            }
            """;

    private static Path classes;

    @TempDir
    private Path folder;

    @BeforeAll
    static void compile(@TempDir Path directory) throws IOException {
        classes = directory;
        Path source = Files.writeString(directory.resolve("Good.java"), PLUGINS);
        run("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", directory + "", source + "");
    }

    @Test
    void aPluginIsLoadedOnceThoughItsFolderAndItsJarAreBothNamed() throws IOException {
        Path jar = plugin("a b.jar", "p.Good");
        Files.writeString(folder.resolve("libother-fi.so"), "libfabric reads the same variable");
        String path = " " + folder + " , " + jar + File.pathSeparator;
        Discovery discovery = discover(Hints.any(), path);
        assertThat(order(discovery)).containsExactly("good/d");
        assertThat(discovery.rejections()).isEmpty();
        assertThat(discover(Hints.any(), jar.toString()).best().provider())
                .hasSameClassAs(discovery.best().provider());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p.Good           | 'good' is taken by p.Good
            p.Good$Newer     | built for SPI version 2
            p.Good$Throwing  | no firmware
            p.Good$Unsettled | Setting.ofColour
            p.Good$Stranger  | ClassCastException
            p.Good$Needy     | NoClassDefFoundError: p/Good$Library
            p.Absent         | ClassNotFoundException: p.Absent
            """, quoteCharacter = '"')
    void aBadPluginIsNamedWithItsReasonAndItsJar(String className, String reason) throws IOException {
        plugin("a.jar", "p.Good");
        Path bad = plugin("b.jar", className);
        assertOnlyRejection(discover(Hints.any(), folder.toString()), className, reason, bad.toString());
    }

    @Test
    void soIsOneThatNeverLoads() throws IOException {
        Path slow = plugin("a.jar", "p.Good$Slow");
        plugin("b.jar", "p.Good");
        Hints hints = Hints.any().set(Settings.DISCOVERY_TIMEOUT, Duration.ofSeconds(2));
        try {
            assertOnlyRejection(discover(hints, folder.toString()), "p.Good$Slow", "within 2000 ms", "remove " + slow);
        } finally {
            RELEASE.release();
        }
    }

    @Test
    void soIsAFileThatIsNoJar() throws IOException {
        Path torn = Files.writeString(folder.resolve("a.jar"), "PK").toRealPath();
        plugin("b.jar", "p.Good");
        assertOnlyRejection(discover(Hints.any(), folder.toString()), torn.toString(), "not a readable jar");
    }

    @Test
    void soIsAFolderThatIsMissing() throws IOException {
        plugin("a.jar", "p.Good");
        String missing = folder.resolve("missing").toString();
        assertOnlyRejection(discover(Hints.any(), missing + "," + folder), missing, "NoSuchFile", "FI_PROVIDER_PATH");
    }

    @Test
    void theOtherJarsOfAFolderAreLibraries() throws IOException {
        plugin("a.jar", "p.Good$Needy");
        run("jar", "cf", folder.resolve("b.jar").toString(), "-C", classes.toString(), "p/Good$Library.class");
        Discovery discovery = discover(Hints.any(), folder.toString());
        assertThat(order(discovery)).containsExactly("needy/d");
        assertThat(discovery.rejections()).singleElement().asString().contains("b.jar", "declares no provider");
    }

    /** A jar with every class but the library. */
    private Path plugin(String name, String className) throws IOException {
        Path content = Files.createTempDirectory(folder, "content");
        Path services = Files.createDirectories(content.resolve("META-INF/services"));
        Files.write(services.resolve(Provider.class.getName()), List.of("# a comment", "", className + " # another"));
        Path target = Files.createDirectory(content.resolve("p"));
        try (var files = Files.newDirectoryStream(classes.resolve("p"), file -> !file.endsWith("Good$Library.class"))) {
            for (Path file : files) {
                Files.copy(file, target.resolve(file.getFileName()));
            }
        }
        Path jar = folder.toRealPath().resolve(name);
        run("jar", "cf", jar.toString(), "-C", content.toString(), ".");
        return jar;
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    private static Discovery discover(Hints hints, String path) {
        return Fabrics.discover(hints.set(Settings.PROVIDER_PATH, ProviderPath.parse(path)));
    }

    private static void assertOnlyRejection(Discovery discovery, String name, String... words) {
        assertThat(order(discovery)).containsExactly("good/d");
        assertThat(discovery.rejections()).extracting(Rejection::provider).containsExactly(name);
        assertThat(discovery.rejections().get(0).toString()).contains(words);
    }
}
