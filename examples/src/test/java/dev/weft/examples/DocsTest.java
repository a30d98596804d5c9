package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Capability;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Setting;
import dev.weft.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds every Markdown file to the product. A Java sample is an excerpt of a source that the build compiles; or a
 * program, which starts with its imports and is run; or else statements, which are compiled in {@link #SURROUNDINGS}.
 */
class DocsTest {
    private static final String SURROUNDINGS = """
            import dev.weft.*;
            import dev.weft.tests.ConformanceKit;
            import java.io.File;
            import java.nio.ByteBuffer;
            import java.security.KeyStore;
            import java.time.Duration;
            import javax.net.ssl.*;

            class Sample {
                void run(Endpoint endpoint) throws Exception {
                    SAMPLE
                }
            }
            """;

    /** Names that start with FI_ and are libfabric's own, or the example provider's. */
    private static final Pattern NOT_OUR_SETTING =
            Pattern.compile("FI_(EP_.*|PROTO_.*|SOCKADDR.*|ADDR_STR|EAGAIN|TCP_MAX_SAVED_SIZE|UDS_DIR)");

    private static final List<String> SOURCES = Page.files(Page.ROOT, ".java")
            .map(file -> withoutLayout(Page.read(file)))
            .toList();

    @TempDir
    private Path directory;

    static List<Page> pages() {
        return Page.all();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyJavaSampleCompiles(Page page) throws Exception {
        assertThat(page.without("java", "c").lines())
                .as("code outside a block that is marked as Java")
                .noneMatch(line -> line.matches(".*(\\);|\\) \\{)\\s*(//.*)?|\\s*(```|~~~).*(?i:java).*"));
        for (String sample : page.javaBlocks()) {
            String excerpt = withoutLayout(sample);
            if (sample.startsWith("import ")) {
                assertThat(page.text()).contains("prints `" + run(sample) + "`");
            } else if (SOURCES.stream().noneMatch(source -> source.contains(excerpt))) {
                compile(SURROUNDINGS.replace("SAMPLE", sample));
            }
        }
    }

    private String run(String program) throws IOException, InterruptedException {
        List<String> starter = program.contains("Job.join") ? Program.mpiexec(4) : List.of();
        Path source = Files.writeString(directory.resolve("Main.java"), program);
        String output = Program.java(starter, source.toString()).output();
        assertThat(output).isNotBlank();
        return output;
    }

    private void compile(String code) throws IOException {
        Path source = Files.writeString(directory.resolve("Sample.java"), code);
        String classPath = System.getProperty("java.class.path");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, errors, errors, "-proc:none", "-cp", classPath, source.toString());
        assertThat(status).as("%s", errors).isZero();
    }

    private static String withoutLayout(String code) {
        return code.strip().replaceAll("\\s+", " ");
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsSomewhere(Page page) {
        for (String link : page.links()) {
            assertThat(page.follow(link)).as("%s in %s", link, page).exists();
            if (link.contains("#")) {
                assertThat(Page.of(page.follow(link)).anchors())
                        .as("%s in %s", link, page)
                        .contains(link.substring(link.indexOf('#') + 1));
            }
        }
    }

    @Test
    void theReadmeLinksEveryPage() {
        Page readme = Page.of(Page.ROOT.resolve("README.md"));
        assertThat(readme.links().stream().map(readme::follow))
                .containsAll(Page.files(Page.ROOT.resolve("docs"), ".md").toList());
    }

    @Test
    void everySettingThatIsNamedExists() {
        List<String> known = new ArrayList<>();
        settings().forEach(setting -> known.add(setting.variable()));
        Stream.of(Capability.values()).forEach(capability -> known.add("FI_" + capability));
        for (Page page : pages()) {
            // That page's first column is libfabric's.
            String text = page.file().endsWith("from-libfabric.md")
                    ? page.text().replaceAll("(?m)^\\|[^|]*", "")
                    : page.text();
            assertThat(matches("\\bFI_[A-Z0-9_]+", text).map(MatchResult::group))
                    .as("%s", page)
                    .filteredOn(NOT_OUR_SETTING.asMatchPredicate().negate())
                    .isSubsetOf(known);
        }
    }

    @Test
    void everySettingHasOneRowWithItsDefault() {
        List<String> rows = pages().stream()
                .flatMap(page -> matches("(?m)^\\| Setting \\| Default .*\\R(\\|.*\\R)+", page.text()))
                .flatMap(table -> matches("(?m)^\\| `(\\w+)` \\| (?:`(.*?)` )?\\|", table.group()))
                .map(row -> row.group(1) + "=" + Objects.toString(row.group(2), ""))
                .toList();
        assertThat(settings().map(setting -> setting.variable() + "=" + setting.defaultText()))
                .containsExactlyInAnyOrderElementsOf(rows);
    }

    private static Stream<Setting<?>> settings() {
        return Stream.concat(
                Settings.common().stream(),
                Fabrics.discover(Hints.any().provider("shm")).providers().stream()
                        .flatMap(provider -> provider.settings().stream()));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyMemberOfTheApiThatIsNamedExists(Page page) {
        matches("`([A-Z]\\w+)\\.(?!java\\b)(\\w+)", page.without()).forEach(name -> {
            for (String where : List.of("dev.weft.", "dev.weft.futures.", "dev.weft.collectives.")) {
                Class<?> type = Class.forName(Hints.class.getModule(), where + name.group(1));
                if (type != null) {
                    assertThat(members(type)).as("%s in %s", type, page).contains(name.group(2));
                }
            }
        });
    }

    private static Stream<String> members(Class<?> type) {
        return Stream.of(
                        Stream.of(type.getMethods()).map(Method::getName),
                        Stream.of(type.getFields()).map(Field::getName),
                        Stream.of(type.getClasses()).map(Class::getSimpleName))
                .flatMap(names -> names);
    }

    private static Stream<MatchResult> matches(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results();
    }
}
