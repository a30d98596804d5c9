package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The code that the docs show is code that compiles. */
class DocsTest {
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?ms)^```java\\R(.*?)^```");

    private static List<String> javaBlocks(String page) throws IOException {
        return JAVA_BLOCK
                .matcher(Files.readString(Path.of("..", page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static String withoutLayout(String code) {
        return code.strip().replaceAll("\\s+", " ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/futures.md"})
    void aPagesProgramPrintsWhatThePageSays(String page, @TempDir Path directory) throws Exception {
        checkProgram(page, List.of(), directory);
    }

    @Test
    @Tag("once")
    void soDoesTheJobOfFour(@TempDir Path directory) throws Exception {
        checkProgram("docs/groups.md", Program.mpiexec(4), directory);
    }

    private static void checkProgram(String page, List<String> starter, Path directory) throws Exception {
        Path source = Files.writeString(
                directory.resolve("Main.java"), javaBlocks(page).get(0));
        String output = Program.java(starter, source.toString()).output();
        assertThat(output).isNotBlank();
        assertThat(Path.of("..", page)).content().contains("prints `" + output + "`");
    }

    @ParameterizedTest
    @ValueSource(strings = {"docs/libfabric.md", "docs/writing-a-provider.md", "examples/README.md"})
    void everyJavaBlockIsPartOfAnExample(String page) throws IOException {
        List<String> sources = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("src"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                sources.add(withoutLayout(Files.readString(file)));
            }
        }
        assertThat(javaBlocks(page))
                .isNotEmpty()
                .allMatch(
                        block -> sources.stream().anyMatch(source -> source.contains(withoutLayout(block))),
                        "found under examples/src");
    }
}
