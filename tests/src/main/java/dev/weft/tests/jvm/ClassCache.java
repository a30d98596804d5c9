package dev.weft.tests.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * Files of JVM options that name this class path and a cache of loaded classes. The tests start hundreds of JVMs, which
 * start in a third of the time with one.
 */
public final class ClassCache {
    /** The program that runs this JVM, and the only one that can use its caches. */
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** Names the file for children, so that a JVM which was started with one makes no other. */
    private static final String PROPERTY = "weft.class.cache";

    private final Path folder;
    private final List<String> jars = new ArrayList<>();

    /** Packs this class path into the folder. */
    public ClassCache(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder).toAbsolutePath();
        // Only jars can be cached.
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            jars.add(Files.isDirectory(Path.of(entry)) ? pack(entry) : entry);
        }
    }

    /** The argument for a child's {@code java}. The first call runs the rehearsal and makes the cache, which takes seconds. */
    public static synchronized String option(Class<?> rehearsal) {
        try {
            if (System.getProperty(PROPERTY) == null) {
                File folder = Files.createTempDirectory("weft-classes").toFile();
                folder.deleteOnExit();
                System.setProperty(
                        PROPERTY,
                        new ClassCache(folder.toPath()).forChildren(rehearsal).toString());
                Stream.of(folder.listFiles()).forEach(File::deleteOnExit);
            }
            return "@" + System.getProperty(PROPERTY);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes the file that {@link #option} names in a JVM that was started with any file of this folder. */
    public Path forChildren(Class<?> rehearsal) throws IOException {
        return make("children", rehearsal.getName());
    }

    /** Makes a file of options, whose cache holds what this command loads. */
    public Path make(String name, String... command) throws IOException {
        Path file = folder.resolve(name);
        Path cache = folder.resolve(name + ".aot");
        write(file);
        Stream<String> java = Stream.of(JAVA, "@" + file, "-XX:AOTCacheOutput=" + cache);
        Process training = new ProcessBuilder(
                        Stream.concat(java, Stream.of(command)).toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(training.getInputStream().readAllBytes(), UTF_8);
        assertThat(training.onExit().join().exitValue()).as(output).isZero();
        return write(file, "-XX:AOTMode=on", "-XX:AOTCache=" + cache);
    }

    private Path write(Path file, String... more) throws IOException {
        Stream<String> common = Stream.of(
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                // Most of these JVMs end before compiling would pay.
                "-XX:TieredStopAtLevel=1",
                "-XX:Tier3InvocationThreshold=2000",
                "-XX:Tier3MinInvocationThreshold=1000",
                "-XX:Tier3CompileThreshold=10000",
                // Cached machine code would be this processor's, and not the emulated one's.
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-AOTAdapterCaching",
                "--enable-native-access=ALL-UNNAMED",
                "-D" + PROPERTY + "=" + folder.resolve("children"),
                "--class-path=" + String.join(File.pathSeparator, jars));
        return Files.write(
                file,
                Stream.concat(common, Stream.of(more))
                        .map(option -> '"' + option + '"')
                        .toList());
    }

    private String pack(String classes) {
        String jar = folder.resolve(jars.size() + ".jar").toString();
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "-c0f", jar, "-C", classes, "."))
                .isZero();
        return jar;
    }
}
