package dev.weft.tests.udp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.CompletionHandler;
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
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What sets RDM on udp apart from the other providers. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReliableTest {
    private static final Hints RDM =
            Hints.of(EndpointType.RDM).provider("udp").domain("lo").addressFormat(AddressFormat.IPV4);

    private final List<Endpoint> opened = new ArrayList<>();

    private Endpoint open(Hints hints) {
        opened.add(Fabrics.open(hints));
        return opened.get(opened.size() - 1);
    }

    @AfterEach
    void close() {
        CloseHelper.closeAll(opened);
    }

    @ParameterizedTest
    @CsvSource({"NATIVE, true", "NATIVE, false", "NIO, false"})
    void oneSocketServesManyPeers(UdpIo io, boolean offload) throws InterruptedException {
        Hints hints =
                RDM.set(UdpProvider.IO, io).set(UdpProvider.OFFLOAD, offload).set(UdpProvider.MTU, 1500);
        Endpoint server = open(hints);
        List<Endpoint> clients = new ArrayList<>();
        for (int i = 0; i < 24; i++) {
            Endpoint client = open(hints.bind(new Address("udp", "127.0.0." + (1 + i % 3), 0)));
            post(client, client.peers().insert(server.address()), signature(client.address()));
            clients.add(client);
        }
        for (int i = 0; i < clients.size(); i++) {
            Talk.Outcome request = Talk.receive(server);
            assertThat(request.text()).isEqualTo(signature(request.peer().address()));
            post(server, request.peer(), request.text());
        }
        for (Endpoint client : clients) {
            assertThat(Talk.receive(client).text()).isEqualTo(signature(client.address()));
        }
    }

    /** A message of this size may wait for its receive, so the sender cannot wait for it. */
    private static void post(Endpoint from, Peer to, String text) {
        assertThat(from.send(to, UTF_8.encode(text), 0, text.length(), 0, Options.QUIET, null))
                .isTrue();
    }

    private static String signature(Address address) {
        return address.toString().repeat(2000);
    }

    @Test
    void aSendToTheOtherFamilyFailsWithTheKernelsReason() throws InterruptedException {
        Endpoint ipv6 = open(RDM.addressFormat(AddressFormat.IPV6));
        Endpoint ipv4 = open(RDM.set(Settings.PEER_TIMEOUT, Duration.ofMillis(300)));
        Talk.Outcome outcome = Talk.send(ipv4, ipv4.peers().insert(ipv6.address()), "lost");
        assertThat(outcome.status()).isEqualTo(Status.UNREACHABLE);
        assertThat(outcome.cause()).contains("Address family not supported");
    }

    @Test
    void aGroupOrAnAddressWithoutAPortIsRefused() {
        Endpoint endpoint = open(RDM);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> endpoint.peers().insert(Address.parse("udp://239.77.0.1:7400")))
                .withMessageContaining("only a DGRAM endpoint");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> endpoint.peers().insert(Address.parse("udp://127.0.0.1")))
                .withMessageContaining("needs a port");
    }

    @ParameterizedTest
    @EnumSource(names = {"RDM", "DGRAM"})
    void sendersThatTakeTurnsCauseNoGarbage(EndpointType type) {
        Hints hints = Hints.of(type)
                .provider("udp")
                .domain("lo")
                .progress(Progress.MANUAL)
                .set(UdpProvider.IO, UdpIo.NATIVE)
                .set(Settings.LINGER, Duration.ZERO);
        Endpoint server = open(hints);
        Endpoint[] clients = {open(hints), open(hints)};
        Peer[] peers = {
            clients[0].peers().insert(server.address()), clients[1].peers().insert(server.address())
        };
        ByteBuffer buffer = ByteBuffer.allocateDirect(1000);
        CompletionHandler ignore = done -> {};
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int messages = 5000;
        long leastBytes = Long.MAX_VALUE;
        for (int round = 0; round < 4; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < messages; i++) {
                server.receive(buffer, null);
                boolean posted = false;
                do {
                    posted = posted || clients[i % 2].send(peers[i % 2], buffer, null);
                    clients[i % 2].completions().poll(ignore);
                } while (server.completions().poll(ignore) == 0);
            }
            leastBytes = Math.min(leastBytes, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(leastBytes).as("bytes for %d messages", messages).isLessThan(messages);
    }
}
