package dev.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.jvm.ClassCache;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process under test. Closing it kills it and its children. */
public final class Program implements AutoCloseable {
    private static final long DEADLINE_SECONDS = 90;

    private final Path out = Files.createTempFile("weft-cli", ".out");
    private final Path err = Files.createTempFile("weft-cli", ".err");
    private final Process process;

    /** What a program left behind. */
    public record Outcome(int status, String out, String err) {
        /** The standard output of a run that must have gone well. */
        public String success() {
            assertThat(status).as("%s", this).isZero();
            return out;
        }

        /** The standard error of a run that must have ended with this status, and no stack trace. */
        public String failure(int expected) {
            assertThat(status).as("%s", this).isEqualTo(expected);
            assertThat(err).doesNotContain("\tat ");
            return err;
        }
    }

    public Program(Map<String, String> environment, List<String> command) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("FI_") || name.startsWith("JAVA_"));
        builder.environment().putAll(environment);
        process = builder.start();
    }

    /** Starts a tool on the tests' own class path, so that nothing has to be built. */
    public static Program tool(Class<?> main, Map<String, String> environment, String arguments) throws IOException {
        return tool("", main, environment, arguments);
    }

    /** The same, started by another command. */
    public static Program tool(String starter, Class<?> main, Map<String, String> environment, String arguments)
            throws IOException {
        List<String> command = new ArrayList<>(words(starter));
        command.addAll(List.of(ClassCache.JAVA, ClassCache.option(Rehearsal.class), main.getName()));
        command.addAll(words(arguments));
        return new Program(environment, command);
    }

    /** Runs a command in this JVM. */
    public static Outcome call(Tool command, String arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = command.parser()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(words(arguments).toArray(String[]::new));
        return new Outcome(status, out.toString(), err.toString());
    }

    public static List<String> words(String text) {
        return text.isBlank() ? List.of() : List.of(text.strip().split(" +"));
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Waits for the condition, which must come true while the program runs. */
    public void await(BooleanSupplier condition) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(process.isAlive() && System.nanoTime() - startNs < TimeUnit.SECONDS.toNanos(DEADLINE_SECONDS))
                    .as(this::output)
                    .isTrue();
            LockSupport.parkNanos(10_000_000);
        }
    }

    /** Waits until the program has printed a match, and returns its last group. */
    public String awaitOutput(String regex) {
        Matcher matcher = Pattern.compile(regex).matcher("");
        await(() -> matcher.reset(output()).find());
        return matcher.group(matcher.groupCount());
    }

    public Outcome finish() throws InterruptedException {
        assertThat(process.waitFor(DEADLINE_SECONDS, TimeUnit.SECONDS))
                .as(() -> "it hangs after: " + output())
                .isTrue();
        return new Outcome(process.exitValue(), read(out), read(err));
    }

    @Override
    public void close() throws IOException {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
        Files.delete(out);
        Files.delete(err);
    }

    private String output() {
        return read(out) + read(err);
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
