package dev.weft.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.jvm.ClassCache;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Another JVM, spoken to in lines. It has a small heap, and so a small limit on direct memory too. */
final class Child implements AutoCloseable {
    /** A process that is being started holds all of this one's sockets, and so keeps the port of one that closes. */
    static final Object SPAWNING = new Object();

    private final Process process;
    private final Path errors;
    private final PrintStream input;
    private final BlockingQueue<Optional<String>> output = new LinkedBlockingQueue<>();

    Child(List<String> command) throws IOException {
        errors = Files.createTempFile("weft-child", ".err");
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("FI_") || name.endsWith("_OPTIONS"));
        process = spawn(builder);
        input = new PrintStream(process.getOutputStream(), true, UTF_8);
        Thread reader = new Thread(() -> {
            try {
                process.inputReader(UTF_8).lines().forEach(line -> output.add(Optional.of(line)));
            } catch (UncheckedIOException e) {
                // Killing the process closes its stream; nextLine reports the end.
            }
            output.add(Optional.empty());
        });
        reader.setDaemon(true);
        reader.start();
    }

    static Process spawn(ProcessBuilder builder) throws IOException {
        synchronized (SPAWNING) {
            return builder.start();
        }
    }

    /** The command that runs a class of these tests; options are words that start with a dash. */
    static List<String> java(Class<?> main, Object... words) {
        List<String> all = Stream.of(words).map(String::valueOf).toList();
        List<String> command = new ArrayList<>(List.of(ClassCache.JAVA, Rehearsal.cacheOption(), "-Xmx64m"));
        all.stream().filter(word -> word.startsWith("-")).forEach(command::add);
        command.add(main.getName());
        all.stream().filter(word -> !word.startsWith("-")).forEach(command::add);
        return command;
    }

    void tell(Object... words) {
        input.println(Stream.of(words).map(String::valueOf).collect(Collectors.joining(" ")));
    }

    /** Polls the rig's hosts until the child prints a line. */
    String nextLine(Rig rig) {
        return rig.await("a line from process " + process.pid(), output::poll)
                .orElseThrow(() -> new AssertionError("the child ended: " + errors()));
    }

    boolean hasLine() {
        return !output.isEmpty();
    }

    String ask(Rig rig, Object... words) {
        tell(words);
        return nextLine(rig);
    }

    /** Waits for a clean exit, with nothing on standard error. */
    void exits(Rig rig) {
        succeeds(rig);
        assertThat(errors()).as("standard error").isEmpty();
    }

    /** Waits for an exit with status 0. */
    void succeeds(Rig rig) {
        rig.until("process " + process.pid() + " to exit", () -> !process.isAlive());
        assertThat(process.exitValue()).as(this::errors).isZero();
    }

    void assertAlive() {
        assertThat(process.isAlive()).as(this::errors).isTrue();
    }

    long pid() {
        return process.pid();
    }

    /** Sends SIGSTOP, and waits until every thread has stopped. */
    void pause(Rig rig) throws IOException, InterruptedException {
        signal("STOP");
        File tasks = new File("/proc/" + process.pid() + "/task");
        rig.until("the child to stop", () -> Stream.of(tasks.listFiles()).noneMatch(Child::runs));
    }

    private static boolean runs(File task) {
        try {
            return !Files.readString(task.toPath().resolve("status")).contains("(stopped)");
        } catch (IOException threadEnded) {
            return false;
        }
    }

    void resume() throws IOException, InterruptedException {
        signal("CONT");
    }

    private void signal(String name) throws IOException, InterruptedException {
        assertThat(spawn(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()))
                        .waitFor())
                .isZero();
    }

    /** Sends SIGKILL, and waits for the end. */
    void kill() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    String errors() {
        try {
            return Files.readString(errors);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        kill();
        Files.delete(errors);
    }
}
