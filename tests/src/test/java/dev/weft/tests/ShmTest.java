package dev.weft.tests;

import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.AtomicOp;
import dev.weft.Atomics;
import dev.weft.DataType;
import dev.weft.MemoryRegion;
import dev.weft.Progress;
import dev.weft.RemoteRegion;
import dev.weft.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What is particular to shared memory: its files, and access with no help from the target. */
@Timeout(300)
class ShmTest {
    @AutoClose
    private final Rig rig = Subject.SHM.rig();

    @AutoClose
    private final Children children = new Children();

    @Test
    @Rule("4.2")
    void anAllocatedRegionIsReachedWhileItsOwnerIsStopped() throws Exception {
        Child owner = children.actor(Subject.SHM);
        Side side = Actor.meet(rig, owner, options -> options);
        RemoteRegion region = Actor.region(rig, owner, "allocate", LARGE);
        side.read(region, 0, blank(8)).ok();
        owner.pause(rig);
        assertThat(side.fetchAdd(region, 0, 1).ok().value()).isZero();
        side.write(region, 0, payload(1, LARGE)).ok();
        Side.expect(payload(1, LARGE), into -> side.read(region, 0, into));
        assertThat(side.endpoint().atomics().query(AtomicOp.SUM, DataType.INT64))
                .isEqualTo(Atomics.Support.NATIVE);
    }

    @Test
    @Rule("5.7")
    void filesArePrivateAndKilledProcessesLeaveNothingThatGrows(@TempDir Path directory) throws IOException {
        String setting = "-Dweft.shm.dir=" + directory;
        List<Integer> leftovers = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            Child server = children.actor(Subject.SHM, setting, Progress.AUTO, "shm://server");
            Child client = children.actor(Subject.SHM, setting);
            Actor.region(rig, server, "allocate", LARGE);
            assertThat(client.ask(rig, "send", "shm://server", SMALL)).isEqualTo("shm");
            assertThat(filesIn(directory)).isNotEmpty();
            for (Path file : filesIn(directory)) {
                if (Files.isRegularFile(file) || Files.isDirectory(file)) {
                    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .as("%s", file)
                            .endsWith("------");
                }
            }
            server.kill();
            client.kill();
            leftovers.add(filesIn(directory).size());
        }
        assertThat(leftovers).containsOnly(leftovers.get(0));
        // A named socket that is only seconds old may belong to a process that is still starting.
        filesIn(directory)
                .forEach(file -> assertThat(file.toFile().setLastModified(0)).isTrue());
        Child last = children.actor(Subject.SHM, setting);
        last.tell("return");
        last.exits(rig);
        assertThat(filesIn(directory)).as("after a clean exit").allMatch(Files::isDirectory);
    }

    @Test
    @Rule("5.7")
    void aDirectoryThatOthersCanEnterIsRefused(@TempDir Path directory) throws IOException {
        Path open = Files.createDirectory(directory.resolve("weft-" + Files.getAttribute(directory, "unix:uid")));
        Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxr-xr-x"));
        Child actor = children.actor(Subject.SHM, "-Dweft.shm.dir=" + directory);
        assertThatThrownBy(() -> Actor.addressOf(rig, actor)).hasMessageContainingAll(open.toString(), "private");
        assertThat(open).isEmptyDirectory();
    }

    private static List<Path> filesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.skip(1).toList();
        }
    }

    @Test
    @Rule({"5.7", "5.6"})
    void aFullDevShmIsAnErrorAndNeverAFault() throws Exception {
        children.startWithOwnShm("8m", Child.java(FullDevShm.class)).exits(rig);
    }

    static final class FullDevShm {
        private FullDevShm() {}

        public static void main(String[] args) throws IOException {
            try (Rig shm = Subject.SHM.rig();
                    Rig mixed = Subject.SAME_HOST.rig()) {
                Rig.Pair early = shm.pair();
                Rig.Pair late = shm.pair();
                early.a().reach(early.b());
                MemoryRegion reserved = early.b().host().allocate(1 << 20);
                Path filler = Path.of("/dev/shm/filler");
                assertThatThrownBy(() -> Files.write(filler, new byte[8 << 20])).isInstanceOf(IOException.class);

                assertThat(late.a()
                                .send(blank(1))
                                .endsAs(Status.UNREACHABLE)
                                .cause()
                                .getMessage())
                        .contains("/dev/shm")
                        .containsPattern("\\d{4,}\\D+\\b0\\b|\\b0\\b\\D+\\d{4,}");
                for (MemoryRegion region : List.of(reserved, early.b().host().allocate(16 << 20))) {
                    for (int round = 0; round < 2; round++) {
                        early.a()
                                .write(region.remote(), 0, payload(round, 1 << 20))
                                .ok();
                        Side.expect(payload(round, 1 << 20), into -> early.a().read(region.remote(), 0, into));
                    }
                }
                Rig.Pair byTcp = mixed.pair();
                byTcp.a().reach(byTcp.b());
                assertThat(byTcp.a().peer().route()).contains("sockets");

                Files.delete(filler);
                late.a().reach(late.b());
            }
        }
    }

    @Test
    @Rule("5.7")
    void sixteenProcessesAllConnectedFitIn64Mib() throws Exception {
        children.startWithOwnShm("64m", Child.java(AllToAll.class)).exits(rig);
    }

    static final class AllToAll {
        private AllToAll() {}

        public static void main(String[] args) throws IOException {
            try (Rig rig = Subject.SHM.rig();
                    Children children = new Children()) {
                List<Child> actors = new ArrayList<>();
                for (int i = 0; i < 16; i++) {
                    actors.add(children.actor(Subject.SHM));
                }
                String everyone =
                        actors.stream().map(actor -> actor.ask(rig, "address")).collect(Collectors.joining(" "));
                actors.forEach(actor -> actor.tell("all-to-all", everyone));
                assertThat(actors.stream().map(actor -> actor.nextLine(rig))).containsOnly("15");
            }
        }
    }
}
