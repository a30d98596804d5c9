package dev.weft.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.psm.library.Generation;
import dev.weft.psm.library.Setup;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Runs a static method in a JVM of its own, on a real PSM library. A process chooses the library's devices once, and a
 * fault there would end the JVM that runs the tests.
 */
final class PsmLab {
    private static final String PROVIDER = "weft.psm.lab";
    private static final String DONE = "done";
    private static final Path ALLOCATOR = Path.of("target", "psm_allocator.so").toAbsolutePath();
    private static boolean allocatorIsBuilt;

    private PsmLab() {}

    /** A library, and its devices. */
    enum Bench {
        PSM2(Generation.PSM2, "self,shm"),
        PSM_SELF(Generation.PSM, "self"),
        PSM_WITH_ALLOCATOR(Generation.PSM, "self,shm"),
        PSM_AS_SHIPPED(Generation.PSM, "self,shm");

        final Generation generation;
        final String devices;

        Bench(Generation generation, String devices) {
            this.generation = generation;
            this.devices = devices;
        }
    }

    /** Returns what the method printed, once its JVM has ended with nothing on standard error. */
    static List<String> run(Bench bench, Class<?> owner, String method, String... options) throws Exception {
        try (Run run = launch(bench, owner, method, options)) {
            List<String> lines = Stream.generate(run::nextLine)
                    .takeWhile(line -> !line.equals(DONE))
                    .toList();
            run.child().exits(run.rig());
            return lines;
        }
    }

    /** A method's JVM. Closing it also deletes the files that a killed library leaves. */
    record Run(Rig rig, Child child, UUID key) implements AutoCloseable {
        String nextLine() {
            return child.nextLine(rig);
        }

        @Override
        public void close() throws IOException {
            try (rig) {
                child.close();
                sweep(child);
                Files.deleteIfExists(Path.of("/dev/shm/psm_shm." + key));
            }
        }
    }

    static boolean isInstalled(Generation generation) {
        return Files.exists(Path.of("/usr/lib/x86_64-linux-gnu", generation.soname));
    }

    static Run launch(Bench bench, Class<?> owner, String method, String... options) throws Exception {
        Prerequisites.require(
                isInstalled(bench.generation),
                "this test needs " + bench.generation.soname + ": apt-get install libpsm2-2 libpsm-infinipath1");
        UUID key = UUID.randomUUID();
        // With the last, PSM2 takes the JVM's signals as it loads.
        List<String> command = new ArrayList<>(
                List.of("env", bench.generation.devicesVariable() + "=" + bench.devices, "HFI_BACKTRACE=1"));
        if (bench == Bench.PSM_WITH_ALLOCATOR) {
            command.add("LD_PRELOAD=" + allocator());
        }
        Stream<Object> words = Stream.of("-Xmx256m", owner.getName(), method);
        command.addAll(Child.java(
                PsmLab.class,
                Stream.of(words, options(bench.generation, key), Stream.of(options))
                        .flatMap(each -> each)
                        .toArray()));
        return new Run(
                new Rig(Subject.find(EndpointType.RDM, Subject.SOCKETS.hints()), "sockets", Duration.ofMinutes(15)),
                new Child(command),
                key);
    }

    private static Stream<Object> options(Generation generation, Object key) {
        return Stream.of(
                "-D" + PROVIDER + "=" + generation.scheme(),
                "-Dweft." + generation.scheme() + ".uuid=" + key,
                "-D" + Effort.PROPERTY + "=" + Effort.THOROUGH,
                "-Dweft.kit.only=" + System.getProperty("weft.kit.only", ""),
                "-Dweft.churn.percent=" + System.getProperty("weft.churn.percent", ""));
    }

    private static synchronized Path allocator() throws IOException, InterruptedException {
        if (!allocatorIsBuilt) {
            Process compiler = new ProcessBuilder(
                            "cc", "-shared", "-fPIC", "-o", ALLOCATOR.toString(), "src/test/c/psm_allocator.c")
                    .redirectErrorStream(true)
                    .start();
            String complaints = new String(compiler.getInputStream().readAllBytes(), UTF_8);
            assertThat(compiler.waitFor()).as(complaints).isZero();
            allocatorIsBuilt = true;
        }
        return ALLOCATOR;
    }

    public static void main(String[] args) throws Throwable {
        try {
            Class.forName(args[0]).getDeclaredMethod(args[1]).invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
        System.out.println(DONE);
    }

    // The rest is for the method that runs.

    static Generation generation() {
        return Generation.valueOf(System.getProperty(PROVIDER).toUpperCase(Locale.ROOT));
    }

    static Hints hints() {
        return Hints.of(EndpointType.RDM).provider(generation().scheme());
    }

    static Subject subject() {
        return new Subject(generation().scheme(), "", generation().scheme());
    }

    static Rig rig() {
        return subject().rig();
    }

    private static UUID key() {
        return UUID.fromString(System.getProperty("weft." + generation().scheme() + ".uuid"));
    }

    static Setup setupWithShm() {
        return new Setup(generation(), generation().soname, key(), true, null);
    }

    /** Another process of the same job. Later options win. */
    static Child start(Class<?> main, Object... words) throws IOException {
        return new Child(Child.java(
                main,
                Stream.concat(options(generation(), key()), Stream.of(words)).toArray()));
    }

    /** Deletes the file that PSM2 leaves when its process is killed. */
    static void sweep(Child killed) throws IOException {
        Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        Files.deleteIfExists(Path.of("/dev/shm/psm2_shm.%s%08x0000000a0".formatted(user, killed.pid())));
    }
}
