package dev.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.cli.Program.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real scripts in a copy of the layout, with stand-ins for Maven and Java that say how they were called. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
    private Path root;
    private Path link;
    private Path source;
    private Path jdk;

    @BeforeEach
    void layOut(@TempDir Path directory) throws IOException {
        root = directory.toRealPath().resolve("a clone");
        jdk = directory.resolve("a jdk");
        for (String name : List.of("launch", "jvm.sh", "fi_bench")) {
            script(root.resolve("bin").resolve(name), Files.readString(Path.of("../bin", name)));
        }
        source = Files.createDirectories(root.resolve("provider-x/src/main")).resolve("X.java");
        Files.setLastModifiedTime(Files.createFile(source), FileTime.fromMillis(1000));
        link = Files.createSymbolicLink(directory.resolve("other-name"), root.resolve("bin/fi_bench"));
        script(jdk.resolve("bin/java"), "#!/bin/sh\nprintf '<%s>' \"$@\"\n");
        maven("echo chatter; echo built >>builds; sleep 0.3; touch cli/target/weft-cli.jar");
    }

    @Test
    void passesArgumentsAndJavaOptionsUnchangedAndKeepsTheBuildOffStandardOutput() throws Exception {
        assertThat(run().success())
                .isEqualTo("<--enable-native-access=ALL-UNNAMED><-Xmx1g><*><-cp><" + root
                        + "/cli/target/weft-cli.jar><dev.weft.cli.bench.FiBench><two words><$x>");
    }

    @Test
    void buildsAgainOnlyAfterASourceChanges() throws Exception {
        run().success();
        assertThat(run().err()).isEmpty();
        assertThat(builds()).hasSize(1);

        Files.setLastModifiedTime(root.resolve("cli/target/weft-cli.jar"), FileTime.fromMillis(0));
        run().success();
        assertThat(builds()).hasSize(2);
    }

    @Test
    void concurrentStartsBuildOnce() throws Exception {
        try (Program first = start();
                Program second = start();
                Program third = start()) {
            for (Program program : List.of(first, second, third)) {
                assertThat(program.finish().success()).contains("FiBench");
            }
        }
        assertThat(builds()).hasSize(1);
    }

    @Test
    void takesOverTheLockOfADeadProcess() throws Exception {
        Process dead = new ProcessBuilder("true").start().onExit().join();
        Files.createSymbolicLink(
                Files.createDirectories(root.resolve("target")).resolve("launch.lock"),
                Path.of(Long.toString(dead.pid())));
        assertThat(run().success()).contains("FiBench");
    }

    @Test
    void showsWhyABuildFailed() throws Exception {
        maven("echo no such symbol; exit 1");
        Outcome outcome = run();
        assertThat(outcome.failure(1)).contains("no such symbol", "the build failed");
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void namesABadJavaHome() throws Exception {
        Files.delete(jdk.resolve("bin/java"));
        assertThat(run().failure(1)).contains("JAVA_HOME", jdk.toString());
    }

    @Test
    void namesAJavaThatIsTooOld() throws Exception {
        for (String version : List.of("1.8.0_402", "11.0.22", "17.0.15", "21.0.4", "24")) {
            Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
            assertThat(run().failure(1)).contains("older than Java 25", "JAVA_HOME");
        }
        Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"25.0.1\"\n");
        assertThat(run().success()).contains("FiBench");
    }

    private List<String> builds() throws IOException {
        return Files.readAllLines(root.resolve("builds"));
    }

    private Outcome run() throws IOException, InterruptedException {
        try (Program program = start()) {
            return program.finish();
        }
    }

    private Program start() throws IOException {
        String path = root.resolveSibling("tools") + ":" + System.getenv("PATH");
        return new Program(
                Map.of("JAVA_HOME", jdk.toString(), "JAVA_OPTS", "-Xmx1g *", "PATH", path),
                List.of(link.toString(), "two words", "$x"));
    }

    private void maven(String commands) throws IOException {
        script(root.resolveSibling("tools").resolve("mvn"), "#!/bin/sh\n" + commands + "\n");
    }

    private static void script(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
    }
}
