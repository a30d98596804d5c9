package dev.weft.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExportsTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.ModuleTree;
import com.sun.source.tree.RequiresTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The arrows of docs/architecture.md. It reads the sources, since some modules are built after this one. The compiler
 * holds each module to what its descriptor requires.
 */
class ArchitectureTest {
    private static final String API = "dev.weft";
    private static final String KIT = "dev.weft.kit";
    private static final String COLLECTIVES = "dev.weft.collectives";

    private static final Map<String, Set<String>> MAY_REQUIRE = Map.ofEntries(
            Map.entry(API, Set.of()),
            Map.entry(KIT, Set.of(API)),
            Map.entry("dev.weft.sockets", Set.of(KIT)),
            Map.entry("dev.weft.shm", Set.of(KIT)),
            Map.entry("dev.weft.udp", Set.of(KIT)),
            Map.entry("dev.weft.verbs", Set.of(KIT)),
            Map.entry("dev.weft.psm", Set.of(KIT)),
            Map.entry(COLLECTIVES, Set.of(API)),
            Map.entry("dev.weft.tests", Set.of(API)),
            Map.entry("dev.weft.cli", Set.of(API, COLLECTIVES)),
            Map.entry("dev.weft.examples", Set.of(API, COLLECTIVES)));

    /** It has no code, and only gathers the others for users. */
    private static final String ALL = "dev.weft.all";

    private static final Map<String, Set<String>> REQUIRED = new TreeMap<>();
    private static final Set<String> EXPORTED = new TreeSet<>();
    private static final Map<String, Set<String>> USED_PACKAGES = new TreeMap<>();

    @BeforeAll
    static void readTheMainCode() throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            JavacTask task = (JavacTask)
                    compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources()));
            task.parse().forEach(ArchitectureTest::read);
        }
        USED_PACKAGES.forEach(
                (user, used) -> used.removeIf(name -> name.equals(user) || !USED_PACKAGES.containsKey(name)));
    }

    private static List<Path> sources() throws IOException {
        List<Path> sources = new ArrayList<>();
        try (Stream<Path> modules = Files.list(Path.of(".."))) {
            for (Path root : modules.map(module -> module.resolve("src/main/java"))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> files = Files.walk(root)) {
                    files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
                }
            }
        }
        return sources;
    }

    private static void read(CompilationUnitTree unit) {
        if (unit.getModule() != null) {
            read(unit.getModule());
            return;
        }
        Set<String> used = USED_PACKAGES.computeIfAbsent(unit.getPackageName().toString(), name -> new TreeSet<>());
        new TreeScanner<Void, Void>() {
            @Override
            public Void visitMemberSelect(MemberSelectTree name, Void unused) {
                if (Character.isUpperCase(name.getIdentifier().charAt(0))) {
                    used.add(name.getExpression().toString());
                }
                return super.visitMemberSelect(name, null);
            }
        }.scan(unit, null);
    }

    private static void read(ModuleTree module) {
        Set<String> required = new TreeSet<>();
        REQUIRED.put(module.getName().toString(), required);
        module.getDirectives().forEach(directive -> {
            if (directive instanceof RequiresTree requires) {
                required.add(requires.getModuleName().toString());
            } else if (directive instanceof ExportsTree exports && exports.getModuleNames() == null) {
                EXPORTED.add(exports.getPackageName().toString());
            }
        });
        required.removeIf(name -> !name.startsWith(API));
    }

    @Test
    void modulesRequireOnlyThoseBelowThem() {
        Map<String, Set<String>> withCode = new TreeMap<>(REQUIRED);
        withCode.remove(ALL);
        assertThat(withCode)
                .containsOnlyKeys(MAY_REQUIRE.keySet())
                .allSatisfy(
                        (module, required) -> assertThat(required).as(module).isSubsetOf(MAY_REQUIRE.get(module)));
    }

    /** They have no descriptor, since JMH times a few of the kit's parts from the class path. */
    @Test
    void benchmarksReachOnlyThePartsThatTheyTime() {
        String benchmarks = "dev.weft.benchmarks";
        assertThat(USED_PACKAGES.get(benchmarks)).containsOnly(API, KIT + ".natives", KIT + ".wire");
        assertThat(USED_PACKAGES).allSatisfy((user, used) -> {
            if (user.startsWith(benchmarks + ".")) {
                assertThat(used).as(user).allMatch(name -> name.matches("dev\\.weft(\\.(cli|benchmarks).*)?"));
            }
        });
    }

    @Test
    void noPackageDependsOnItself() {
        assertThat(USED_PACKAGES.get("dev.weft.kit.engine")).contains(API, "dev.weft.kit.link");
        assertThat(USED_PACKAGES.keySet())
                .filteredOn(name -> reachedFrom(name).contains(name))
                .as("packages in a cycle")
                .isEmpty();
    }

    private static Set<String> reachedFrom(String start) {
        Set<String> reached = new TreeSet<>();
        Deque<String> next = new ArrayDeque<>(List.of(start));
        while (!next.isEmpty()) {
            USED_PACKAGES.get(next.pop()).stream().filter(reached::add).forEach(next::push);
        }
        return reached;
    }

    @Test
    void onlyTheApiIsExported() {
        assertThat(EXPORTED)
                .containsExactlyInAnyOrder(
                        API,
                        "dev.weft.futures",
                        COLLECTIVES,
                        KIT,
                        "dev.weft.kit.link",
                        "dev.weft.kit.natives",
                        "dev.weft.sockets",
                        "dev.weft.shm",
                        "dev.weft.udp",
                        "dev.weft.verbs",
                        "dev.weft.psm",
                        "dev.weft.tests");
    }
}
