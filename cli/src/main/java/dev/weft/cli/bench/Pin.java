package dev.weft.cli.bench;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Keeps one thread on one CPU, by Linux's {@code taskset}. The JVM's other threads stay free. Threads that it starts
 * meanwhile inherit the pin, so endpoints are opened first.
 */
public final class Pin {
    private static final Path THREAD = Path.of("/proc/thread-self");
    private static final String ALLOWED = "Cpus_allowed_list:";

    private Pin() {}

    /** Runs one of several processes' work on the n-th of the CPUs that this thread may use, or else with a note that says why not. */
    public static void run(int nth, int processes, Consumer<String> notes, Runnable work) {
        String allowed;
        try {
            allowed = allowedCpus();
            int[] cpus = parseList(allowed);
            if (cpus.length < processes) {
                throw new IOException(processes + " processes, and only " + cpus.length + " allowed CPUs");
            }
            taskset(Integer.toString(cpus[nth]));
        } catch (IOException e) {
            notes.accept("not pinned to a CPU, so times may vary: " + e.getMessage());
            work.run();
            return;
        }
        try {
            work.run();
        } finally {
            unpin(allowed, notes);
        }
    }

    /** The CPUs that this thread may use. */
    public static int[] cpus() throws IOException {
        return parseList(allowedCpus());
    }

    private static void unpin(String allowed, Consumer<String> notes) {
        try {
            taskset(allowed);
        } catch (IOException e) {
            notes.accept("still pinned to a CPU: " + e.getMessage());
        }
    }

    /** Reads the kernel's form, such as {@code 0-3,8}. */
    static int[] parseList(String list) {
        return Arrays.stream(list.split(","))
                .map(range -> range.split("-"))
                .flatMapToInt(ends ->
                        IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])))
                .toArray();
    }

    private static String allowedCpus() throws IOException {
        if (!Files.exists(THREAD)) {
            throw new IOException("that needs Linux");
        }
        return Files.readAllLines(THREAD.resolve("status")).stream()
                .filter(line -> line.startsWith(ALLOWED))
                .map(line -> line.substring(ALLOWED.length()).strip())
                .findFirst()
                .orElseThrow(() -> new IOException("the kernel does not list the allowed CPUs"));
    }

    private static void taskset(String cpus) throws IOException {
        String thread = String.valueOf(Files.readSymbolicLink(THREAD).getFileName());
        Process taskset = new ProcessBuilder("taskset", "-pc", cpus, thread)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
        if (taskset.onExit().join().exitValue() != 0) {
            throw new IOException("taskset failed");
        }
    }
}
