package dev.weft.tests;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.Access.REMOTE_WRITE;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.ConnectionRequest;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.EventQueue;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.MemoryRegion;
import dev.weft.Peer;
import dev.weft.Status;
import dev.weft.tests.jvm.ClassCache;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs a JVM of its own, other than failures. */
@Timeout(300)
class ProcessesTest {
    @AutoClose
    private final Children children = new Children();

    @ParameterizedTest
    @FieldSource("dev.weft.tests.Subject#SOCKETS_AND_SHM")
    @Rule("6.6")
    void aKilledPeerEndsAConnection(Subject subject) throws IOException {
        try (Rig rig = subject.rig(EndpointType.MSG, subject.hints())) {
            Host host = rig.host();
            EventQueue requests = host.domain.openEventQueue();
            Child client = children.actor(subject);
            client.tell("connect", host.domain.listen(requests).address());
            Side server = rig.side(
                    host, rig.nextEvent(requests, ConnectionRequest.class).accept(host.options()));
            server.nextEvent(Event.Connected.class);
            assertThat(client.nextLine(rig)).isEqualTo(subject.carrier());
            server.expect(payload(SMALL, SMALL));
            List<Op> pending = List.of(server.receive(blank(1)), server.send(blank(LARGE)));
            client.kill();
            pending.forEach(op -> op.endsAs(Status.PEER_FAILED));
            server.nextEvent(Event.PeerFailed.class);
            server.assertNoEvent();
        }
    }

    @ParameterizedTest
    @FieldSource("dev.weft.tests.Subject#PURE_JAVA")
    @Rule("3.8")
    void anIdleEndpointDoesNotSpin(Subject subject) throws IOException {
        Duration time = Duration.ofSeconds(1);
        try (Rig rig = subject.rig()) {
            Child actor = children.actor(subject);
            Actor.meet(rig, actor, options -> options);
            assertThat(Duration.ofNanos(Long.parseLong(actor.ask(rig, "idle", time))))
                    .as("the processor time of all its threads")
                    .isLessThan(time.dividedBy(5));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Rule("6.10")
    void aProgramNeedsNoFlagAndPrintsNoWarning(boolean modular) throws IOException {
        String libraries = System.getProperty("java.class.path");
        List<String> command = new ArrayList<>(
                List.of(ClassCache.JAVA, "--sun-misc-unsafe-memory-access=deny", "--illegal-native-access=deny"));
        command.addAll(
                modular
                        ? List.of(
                                "-p",
                                libraries.substring(libraries.indexOf(File.pathSeparator) + 1),
                                "--add-modules",
                                "dev.weft",
                                "-cp",
                                "target/test-classes")
                        : List.of("-cp", libraries));
        command.add(Program.class.getName());
        try (Rig rig = Subject.SOCKETS.rig()) {
            Child program = children.start(command);
            for (Subject subject : Subject.PURE_JAVA) {
                assertThat(program.nextLine(rig)).isEqualTo(subject.carrier() + " hello 2");
            }
            assertThat(program.nextLine(rig))
                    .as("whether Weft is a named module")
                    .isEqualTo("" + modular);
            program.exits(rig);
        }
    }

    /** Uses nothing but the API, as a user's program would. */
    static final class Program {
        private Program() {}

        public static void main(String[] args) throws InterruptedException {
            Hints rdm = Hints.of(EndpointType.RDM);
            for (Hints hints : List.of(
                    rdm.provider("tcp").domain("lo"),
                    rdm.provider("shm"),
                    rdm.provider("tcp,shm").domain("lo"))) {
                try (Endpoint server = Fabrics.open(hints);
                        Endpoint client = Fabrics.open(hints)) {
                    MemoryRegion region = server.domain().allocate(8, REMOTE_READ, REMOTE_WRITE);
                    Peer peer = client.peers().insert(server.address());
                    ByteBuffer text = ByteBuffer.allocate(5);
                    for (int i = 0; i < 2; i++) {
                        run(client, () -> client.atomics().fetchAdd(peer, region.remote(), 0, 1, null));
                    }
                    run(client, () -> client.send(peer, UTF_8.encode("hello"), null));
                    run(server, () -> server.receive(text, null));
                    System.out.println(peer.route().orElseThrow() + " " + UTF_8.decode(text) + " "
                            + region.buffer().getLong(0));
                }
            }
            System.out.println(Fabrics.class.getModule().isNamed());
        }

        private static void run(Endpoint endpoint, BooleanSupplier post) throws InterruptedException {
            while (!post.getAsBoolean()) {
                endpoint.completions().poll(completion -> {});
            }
            while (endpoint.completions().await(completion -> {}, Duration.ofMinutes(1)) == 0) {}
        }
    }
}
