package dev.weft.benchmarks.tables;

import dev.weft.cli.ToolException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A program's words. Immutable. */
record Command(List<String> words) {
    /** The module's directory. Its classes come from {@code target}, in a jar or a directory. */
    static final Path BENCHMARKS = Path.of(URI.create(Command.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toString()))
            .resolve("../..")
            .normalize();

    static final Path ROOT = BENCHMARKS.resolve("..").normalize();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> endDescendants(ProcessHandle.current())));
    }

    static Command of(Object... words) {
        return new Command(List.of()).with(words);
    }

    /** Adds words, lists of words and other commands. */
    Command with(Object... more) {
        List<String> all = new ArrayList<>(words);
        for (Object word : more) {
            if (word instanceof Command command) {
                all.addAll(command.words);
            } else if (word instanceof List<?> list) {
                list.forEach(each -> all.add(each.toString()));
            } else {
                all.add(word.toString());
            }
        }
        return new Command(List.copyOf(all));
    }

    /** Runs a program that takes a moment, and returns its lines. */
    List<String> lines() {
        return lines(0);
    }

    /** Runs a program that should take about this long, and returns its lines. */
    List<String> lines(double seconds) {
        try (Running running = start()) {
            return running.finish(seconds);
        }
    }

    Running start() {
        try {
            return new Running();
        } catch (IOException e) {
            throw new ToolException("cannot start " + words.getFirst(), e);
        }
    }

    private static void endDescendants(ProcessHandle process) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
    }

    /** Its standard error is shown only if it fails. */
    final class Running implements AutoCloseable {
        private static final int SPARE_SECONDS = 120;

        private final Path out = Files.createTempFile("weft-", ".out");
        private final Path err = Files.createTempFile("weft-", ".err");
        private final Process process = new ProcessBuilder(words)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();

        private Running() throws IOException {}

        boolean isAlive() {
            return process.isAlive();
        }

        List<String> finish(double seconds) {
            try {
                boolean ended = process.waitFor((long) (2 * seconds) + SPARE_SECONDS, TimeUnit.SECONDS);
                if (!ended || process.exitValue() != 0) {
                    throw new ToolException(String.join(" ", words)
                            + (ended ? " failed:\n" : " did not end:\n")
                            + (Files.readString(out) + Files.readString(err)).strip());
                }
                return Files.readAllLines(out);
            } catch (IOException | InterruptedException e) {
                throw new ToolException("cannot wait for " + words.getFirst(), e);
            }
        }

        @Override
        public void close() {
            endDescendants(process.toHandle());
            process.destroyForcibly();
            Stream.of(out, err).forEach(Command::delete);
        }
    }

    /** Deletes a file, or a directory with all that it holds. */
    static void delete(Path path) {
        try (Stream<Path> all = Files.walk(path)) {
            for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(each);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
