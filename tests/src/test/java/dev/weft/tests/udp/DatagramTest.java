package dev.weft.tests.udp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.Settings;
import dev.weft.Status;
import dev.weft.udp.UdpIo;
import dev.weft.udp.UdpProvider;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** DGRAM endpoints on loopback, mostly with a plain UDP socket as the peer. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DatagramTest {
    private static final Hints LOOPBACK =
            Hints.of(EndpointType.DGRAM).provider("udp").domain("lo");
    private static final Hints IPV4 = LOOPBACK.addressFormat(AddressFormat.IPV4);

    private static DatagramSocket plainSocket(String host) throws IOException {
        DatagramSocket socket = new DatagramSocket(new InetSocketAddress(host, 0));
        socket.setSoTimeout((int) Talk.PATIENCE.toMillis());
        return socket;
    }

    private static void send(DatagramSocket from, Endpoint to, String text) throws IOException {
        from.send(new DatagramPacket(
                text.getBytes(UTF_8), text.length(), to.address().toSocketAddress()));
    }

    @ParameterizedTest
    @CsvSource({"NATIVE, 127.0.0.1", "NATIVE, ::1", "NIO, 127.0.0.1", "NIO, ::1"})
    void anyUdpProgramCanBeThePeer(UdpIo io, String host) throws Exception {
        try (Endpoint endpoint = Fabrics.open(LOOPBACK.set(UdpProvider.IO, io).bind(new Address("udp", host, 0)));
                DatagramSocket one = plainSocket(host);
                DatagramSocket other = plainSocket(host)) {
            for (String text : new String[] {"hello", "", "x".repeat(60_000)}) {
                for (DatagramSocket plain : new DatagramSocket[] {one, other}) {
                    send(plain, endpoint, text);
                    Talk.Outcome request = Talk.receive(endpoint);
                    assertThat(request.text()).isEqualTo(text);
                    assertThat(request.peer().address()).isEqualTo(new Address("udp", host, plain.getLocalPort()));
                    Talk.send(endpoint, request.peer(), text);
                    DatagramPacket answer = new DatagramPacket(new byte[1 << 16], 1 << 16);
                    plain.receive(answer);
                    assertThat(new String(answer.getData(), 0, answer.getLength(), UTF_8))
                            .isEqualTo(text);
                    assertThat(answer.getSocketAddress())
                            .isEqualTo(endpoint.address().toSocketAddress());
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"NATIVE, true", "NATIVE, false", "NIO, false"})
    void gatheredDatagramsArriveApartAndInOrder(UdpIo io, boolean offload) throws Exception {
        Bursts.check(IPV4.set(UdpProvider.IO, io).set(UdpProvider.OFFLOAD, offload));
    }

    @ParameterizedTest
    @CsvSource({"AUTO, nothing", "MANUAL, flush", "MANUAL, remove", "MANUAL, close"})
    @SuppressWarnings("try") // closing early is one of the calls
    void gatheredDatagramsLeaveAfter(Progress progress, String call) throws Exception {
        try (Endpoint endpoint = Fabrics.open(IPV4.progress(progress));
                DatagramSocket plain = plainSocket("127.0.0.1")) {
            Peer peer = endpoint.peers().insert(new Address("udp", "127.0.0.1", plain.getLocalPort()));
            DatagramPacket packet = new DatagramPacket(new byte[2], 2);
            for (byte i = 0; i < 5; i++) {
                assertThat(endpoint.inject(peer, ByteBuffer.wrap(new byte[] {i})))
                        .isTrue();
            }
            for (byte i = 0; i < 5; i++) {
                // The first has left with no further call.
                switch (i == 1 ? call : "nothing") {
                    case "flush" -> endpoint.flush();
                    case "remove" -> endpoint.peers().remove(peer);
                    case "close" -> endpoint.close();
                    default -> {}
                }
                plain.receive(packet);
                assertThat(Arrays.copyOf(packet.getData(), packet.getLength())).containsExactly(i);
            }
        }
    }

    @Test
    void theLargestMessageFollowsTheMtu() throws IOException {
        int mtu = NetworkInterface.getByName("lo").getMTU();
        assertThat(largest(IPV4)).isEqualTo(Math.min(mtu - 28, 65_507));
        assertThat(largest(LOOPBACK.addressFormat(AddressFormat.IPV6))).isEqualTo(mtu - 48);
        assertThat(largest(IPV4.set(UdpProvider.MTU, 1500))).isEqualTo(1472);
    }

    private static int largest(Hints hints) {
        return Fabrics.discover(hints).best().offer().maxMessageBytes();
    }

    @ParameterizedTest
    @CsvSource({"65536, 33554432", "4194304, 0"})
    void everyDatagramIsDeliveredOrCountedAsDropped(int socketBytes, int unexpectedBytes) throws Exception {
        int count = 200;
        Hints hints = IPV4.progress(Progress.MANUAL)
                .set(UdpProvider.IO, UdpIo.NATIVE)
                .set(UdpProvider.SOCKET_BUFFER, socketBytes)
                .set(Settings.UNEXPECTED_BYTES, unexpectedBytes);
        try (Endpoint endpoint = Fabrics.open(hints)) {
            // Its bursts reach the socket whole, where a kernel that may join them counts each as one.
            try (Endpoint sender = Fabrics.open(IPV4)) {
                Peer peer = sender.peers().insert(endpoint.address());
                for (int i = 0; i < count; i++) {
                    assertThat(sender.send(peer, ByteBuffer.allocate(4000), null))
                            .isTrue();
                }
            }
            while (endpoint.statistics().drops() == 0) {
                endpoint.completions().poll(done -> {});
            }
            ByteBuffer into = ByteBuffer.allocate(4000);
            for (int i = 0; i < count; i++) {
                endpoint.receive(into, null);
            }
            long delivered = 0;
            while (delivered + endpoint.statistics().drops() < count
                    && !Thread.currentThread().isInterrupted()) {
                delivered += endpoint.completions().poll(done -> {});
            }
            assertThat(delivered + endpoint.statistics().drops()).isEqualTo(count);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NATIVE", "NIO"})
    void aSendThatTheKernelRefusesFailsAlone(UdpIo io) throws Exception {
        try (Endpoint endpoint = Fabrics.open(IPV4.set(UdpProvider.IO, io));
                DatagramSocket ipv6 = plainSocket("::1")) {
            Peer wrongFamily = endpoint.peers().insert(new Address("udp", "::1", ipv6.getLocalPort()));
            Talk.Outcome refused = Talk.send(endpoint, wrongFamily, "lost");
            assertThat(refused.status()).isEqualTo(Status.UNREACHABLE);
            assertThat(refused.cause()).contains("Address family not supported");
            for (int i = 0; i < 5; i++) {
                endpoint.send(wrongFamily, ByteBuffer.allocate(1), 0, 1, 0, Options.MORE, null);
            }
            List<Status> ofABurst = new ArrayList<>();
            while (ofABurst.size() < 5) {
                endpoint.completions().await(done -> ofABurst.add(done.status()), Talk.PATIENCE);
            }
            assertThat(ofABurst).containsOnly(Status.UNREACHABLE);
            Talk.send(endpoint, endpoint.peers().insert(endpoint.address()), "next");
            assertThat(Talk.receive(endpoint).text()).isEqualTo("next");
        }
    }

    @Test
    void aPortThatIsTakenIsRefused() {
        try (Endpoint first = Fabrics.open(IPV4)) {
            assertThatThrownBy(() -> Fabrics.open(IPV4.bind(first.address())))
                    .hasMessageContainingAll(first.address().toString(), "in use");
        }
    }

    @Test
    void aJoinThatCannotWorkSaysWhy() {
        try (Endpoint endpoint = Fabrics.open(IPV4)) {
            int port = endpoint.address().port();
            Address group = new Address("udp", "239.77.0.1", port);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> endpoint.multicast().join(group))
                    .withMessageContaining("bind it to udp://0.0.0.0:" + port);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> endpoint.multicast().join(endpoint.address()))
                    .withMessageContaining("not a multicast group");
            assertThatIllegalArgumentException()
                    .isThrownBy(
                            () -> endpoint.multicast().leave(endpoint.peers().insert(group)))
                    .withMessageContaining("not a group that this endpoint has joined");
        }
    }
}
