package dev.weft.verbs;

import static dev.weft.Access.REMOTE_READ;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.ConnectionRequest;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.EventQueue;
import dev.weft.Info;
import dev.weft.Peer;
import dev.weft.Status;
import dev.weft.tests.jvm.ClassCache;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Peers that are killed, devices that go, and what a close leaves behind. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FailureIT {
    private static final List<String> DEVICES = List.of(Guest.RXE, Guest.SIW);

    /** Connects to a MSG listener and greets an RDM endpoint on each device, and then waits for its death. */
    static final class Victim {
        private Victim() {}

        public static void main(String[] addresses) throws InterruptedException {
            for (int i = 0; i < DEVICES.size(); i++) {
                End msg = new End(Guest.info(EndpointType.MSG, DEVICES.get(i)));
                msg.endpoint = msg.domain.connect(msg.options(), Address.parse(addresses[2 * i]));
                msg.next(Event.Connected.class);
                End rdm = new End(Guest.info(EndpointType.RDM, DEVICES.get(i)));
                Endpoint endpoint = rdm.domain.openEndpoint(rdm.options());
                endpoint.send(
                        endpoint.peers().insert(Address.parse(addresses[2 * i + 1])), ByteBuffer.allocate(1), "hi");
                rdm.ok("hi");
            }
            Thread.sleep(Guest.PATIENCE.multipliedBy(5).toMillis());
        }
    }

    @Test
    void killingThePeerFailsEveryPendingOperation() throws Exception {
        List<End> ends = new ArrayList<>();
        List<EventQueue> requests = new ArrayList<>();
        List<String> command = new ArrayList<>(List.of(ClassCache.JAVA));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Victim.class.getName()));
        for (String device : DEVICES) {
            End msg = new End(Guest.info(EndpointType.MSG, device));
            requests.add(msg.domain.openEventQueue());
            command.add(msg.domain
                    .listen(requests.get(requests.size() - 1))
                    .address()
                    .toString());
            End rdm = new End(Guest.info(EndpointType.RDM, device));
            rdm.endpoint = rdm.domain.openEndpoint(rdm.options());
            command.add(rdm.endpoint.address().toString());
            ends.addAll(List.of(msg, rdm));
        }
        Process victim = new ProcessBuilder(command).inheritIO().start();
        try {
            for (int i = 0; i < DEVICES.size(); i++) {
                End msg = ends.get(2 * i);
                msg.endpoint =
                        msg.next(requests.get(i), ConnectionRequest.class).accept(msg.options());
                msg.next(Event.Connected.class);
                msg.endpoint.receive(ByteBuffer.allocate(8), "receive");
                End rdm = ends.get(2 * i + 1);
                rdm.endpoint.receive(ByteBuffer.allocate(1), "hi");
                rdm.ok("hi");
                Peer peer = rdm.latestSource;
                rdm.endpoint.receive(peer, ByteBuffer.allocate(8), "receive");
                rdm.endpoint.send(peer, ByteBuffer.allocate(1 << 20), "send");
            }
            // With no receive there, RoCE retries these for ever. iWARP would end the connection by itself.
            End roce = ends.get(0);
            roce.endpoint.send(roce.peer(), ByteBuffer.allocate(1000), "send");
            roce.endpoint.flush(roce.peer(), "flush");
            victim.destroyForcibly().waitFor();

            assertThat(roce.await("flush").status()).isIn(Status.PEER_CLOSED, Status.PEER_FAILED);
            for (End end : ends) {
                boolean isRdm = end.domain.info().offer().type() == EndpointType.RDM;
                for (String name : isRdm || end == roce ? List.of("receive", "send") : List.of("receive")) {
                    assertThat(end.await(name).status()).isIn(Status.PEER_FAILED, isRdm ? null : Status.PEER_CLOSED);
                }
                assertThat(end.next(Event.class)).isInstanceOfAny(Event.PeerFailed.class, Event.Disconnected.class);
            }
        } finally {
            victim.destroyForcibly();
            ends.forEach(End::close);
        }
    }

    @Test
    void aCloseLeavesNothingInTheKernel() throws Exception {
        List<Info> infos = DEVICES.stream()
                .map(device -> Guest.info(EndpointType.MSG, device))
                .toList();
        infos.forEach(info -> End.Pair.connect(info).close()); // librdmacm keeps a descriptor for each device.
        long descriptors = countDescriptors();
        List<AutoCloseable> open = new ArrayList<>();
        for (Info info : infos) {
            End.Pair pair = End.Pair.connect(info);
            pair.a()
                    .endpoint
                    .receive(pair.a().domain.allocate(1 << 16, REMOTE_READ).buffer(), "in place");
            pair.b().endpoint.receive(ByteBuffer.allocate(1 << 16), "copied");
            pair.a().endpoint.send(pair.a().peer(), ByteBuffer.allocate(1 << 16), "in flight");
            End rdm = new End(Guest.info(EndpointType.RDM, info.offer().device().domain()));
            Endpoint self = rdm.domain.openEndpoint(rdm.options());
            self.send(self.peers().insert(self.address()), ByteBuffer.allocate(8), "sent");
            rdm.ok("sent");
            open.addAll(List.of(pair, rdm));
        }
        End datagrams = new End(Guest.info(EndpointType.DGRAM, Guest.RXE));
        Endpoint self = datagrams.domain.openEndpoint(datagrams.options());
        self.inject(self.peers().insert(self.address()), ByteBuffer.allocate(8));
        open.add(datagrams);
        assertThat(resourcesOfPrograms()).contains("qp", "cq", "mr", "pd", "cm_id", "srq");

        for (AutoCloseable each : open) {
            each.close();
        }
        assertThat(resourcesOfPrograms()).isEmpty();
        assertThat(countDescriptors()).isLessThanOrEqualTo(descriptors);
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("weft-verbs"));
    }

    /** The kernel's own have their module's name in brackets. */
    private static List<String> resourcesOfPrograms() throws Exception {
        return Guest.shell("for kind in qp cq mr pd cm_id srq; do rdma resource show $kind | sed \"s/^/$kind /\"; done")
                .lines()
                .filter(line -> !line.contains("comm ["))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .toList();
    }

    private static long countDescriptors() throws Exception {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return descriptors.count();
        }
    }

    /** A further Soft-RoCE device, on an interface of the same name with "net-" before it. */
    private static Info addDevice(String name, String ip) throws Exception {
        Guest.shell(("ip link add net-N type dummy; ip address add " + ip + "/32 dev net-N; ip link set net-N up;"
                        + " rdma link add N type rxe netdev net-N")
                .replace("N", name));
        return Guest.info(EndpointType.MSG, name);
    }

    @Test
    void aPortThatGoesDownEndsItsConnections() throws Exception {
        try (End.Pair pair = End.Pair.connect(addDevice("rxe1", "192.0.2.1"))) {
            pair.a().endpoint.receive(ByteBuffer.allocate(8), "pending");
            Guest.shell("ip link set net-rxe1 down");
            assertThat(pair.a().await("pending").cause()).contains("port error");
            pair.a().next(Event.PeerFailed.class);
        }
    }

    @Test
    @Order(Integer.MAX_VALUE) // A removal that is under way may hold up other tests.
    void aDeviceThatIsRemovedEndsItsConnections() throws Exception {
        try (End.Pair pair = End.Pair.connect(addDevice("rxe2", "192.0.2.2"));
                End datagrams = new End(Guest.info(EndpointType.DGRAM, "rxe2"))) {
            Endpoint self = datagrams.domain.openEndpoint(datagrams.options());
            pair.a().endpoint.receive(ByteBuffer.allocate(8), "pending");
            // Not awaited: the kernel finishes the removal only when the device has no users.
            new ProcessBuilder("sh", "-c", "PATH=$PATH:/usr/sbin:/sbin; exec rdma link delete rxe2")
                    .inheritIO()
                    .start();
            assertThat(pair.a().await("pending").cause()).contains("the device was removed");
            pair.a().next(Event.PeerFailed.class);

            Peer peer = self.peers().insert(self.address());
            long startNs = System.nanoTime();
            do {
                assertThat(System.nanoTime() - startNs).isLessThan(Guest.PATIENCE.toNanos());
                assertThat(self.send(peer, ByteBuffer.allocate(8), "datagram")).isTrue();
            } while (datagrams.await("datagram").status() == Status.OK);
        }
    }
}
