package dev.weft.examples;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One of the repository's Markdown files. */
record Page(Path file, String text) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\\R(.*?)^ *```");

    static List<Page> all() {
        return files(ROOT, ".md").map(Page::of).toList();
    }

    static Page of(Path file) {
        return new Page(file, read(file));
    }

    /** Leaves out what builds write, which may be changing meanwhile. */
    static Stream<Path> files(Path directory, String suffix) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList().stream()
                    .filter(entry -> !entry.getFileName().toString().matches("target|\\..*"))
                    .flatMap(entry -> Files.isDirectory(entry) ? files(entry, suffix) : Stream.of(entry))
                    .filter(file -> file.toString().endsWith(suffix));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> javaBlocks() {
        return BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1).equals("java"))
                .map(block -> block.group(2))
                .toList();
    }

    /** The text without the blocks that are marked as one of these languages; with none given, without any block. */
    String without(String... languages) {
        return BLOCK.matcher(text)
                .replaceAll(block -> languages.length == 0 || List.of(languages).contains(block.group(1)) ? "" : "$0");
    }

    /** The targets of its links, but for those to other sites. */
    List<String> links() {
        return Pattern.compile("]\\(([^)\\s]+)\\)")
                .matcher(without())
                .results()
                .map(link -> link.group(1))
                .filter(target -> !target.contains("://"))
                .toList();
    }

    /** The file that a link of this page leads to. */
    Path follow(String link) {
        String path = link.replaceFirst("#.*", "");
        return path.isEmpty() ? file : file.resolveSibling(path).normalize();
    }

    /** The anchors of its headings, as GitHub makes them. */
    List<String> anchors() {
        return without()
                .lines()
                .filter(line -> line.matches("#+ .*"))
                .map(heading -> heading.replaceFirst("#+ ", "")
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Override
    public String toString() {
        return ROOT.relativize(file).toString();
    }
}
