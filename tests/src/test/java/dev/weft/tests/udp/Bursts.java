package dev.weft.tests.udp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.Status;
import dev.weft.udp.UdpIo;
import dev.weft.udp.UdpProvider;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Sends seeded bursts of datagrams to two plain sockets, and fails unless each arrives once, whole and in order. */
final class Bursts {
    private static final int[] SIZES = {0, 1, 8, 9, 200, 1000, 1024, 33_000};
    private static final int ROUNDS = 60;

    /** What fits a receiver's socket on any Linux, with the kernel's overhead for each datagram. */
    private static final int ROUND_BYTES = 150_000;

    @SuppressWarnings("ArrayRecordComponent") // datagrams are never compared
    private record Datagram(DatagramSocket to, byte[] bytes) {}

    private final Random random = new Random(1);
    private final Endpoint sender;
    private int unfinished;

    private Bursts(Endpoint sender) {
        this.sender = sender;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Hints hints = Hints.of(EndpointType.DGRAM).provider("udp").domain("lo").addressFormat(AddressFormat.IPV4);
        check(hints.set(UdpProvider.IO, UdpIo.NATIVE));
        check(hints.set(UdpProvider.IO, UdpIo.NATIVE).set(UdpProvider.OFFLOAD, false));
        check(hints.set(UdpProvider.IO, UdpIo.NIO));
        System.out.println("done");
    }

    static void check(Hints hints) throws IOException, InterruptedException {
        try (Endpoint sender = Fabrics.open(hints.progress(Progress.MANUAL));
                DatagramSocket one = receiver();
                DatagramSocket other = receiver()) {
            Bursts bursts = new Bursts(sender);
            for (int round = 0; round < ROUNDS; round++) {
                bursts.deliver(bursts.invent(one, other));
            }
        }
    }

    private static DatagramSocket receiver() throws IOException {
        DatagramSocket socket = new DatagramSocket(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));
        socket.setReceiveBufferSize(4 * ROUND_BYTES);
        socket.setSoTimeout((int) Talk.PATIENCE.toMillis());
        return socket;
    }

    /** Runs of one size and destination, of which some are longer than one send can take. */
    private List<Datagram> invent(DatagramSocket one, DatagramSocket other) {
        List<Datagram> datagrams = new ArrayList<>();
        for (int cost = 0; cost < ROUND_BYTES; ) {
            DatagramSocket to = random.nextInt(4) == 0 ? other : one;
            int size = SIZES[random.nextInt(SIZES.length)];
            for (int left = random.nextInt(6) == 0 ? 70 : 1 + random.nextInt(4);
                    left > 0 && cost < ROUND_BYTES;
                    left--) {
                byte[] bytes = new byte[size];
                random.nextBytes(bytes);
                datagrams.add(new Datagram(to, bytes));
                cost += size + 1000;
            }
        }
        return datagrams;
    }

    private void deliver(List<Datagram> datagrams) throws IOException, InterruptedException {
        datagrams.forEach(this::post);
        while (unfinished > 0) {
            int count =
                    sender.completions().await(done -> assertThat(done.status()).isEqualTo(Status.OK), Talk.PATIENCE);
            assertThat(count).as("completions").isPositive();
            unfinished -= count;
        }
        DatagramPacket packet = new DatagramPacket(new byte[1 << 16], 1 << 16);
        for (Datagram expected : datagrams) {
            expected.to().receive(packet);
            assertThat(Arrays.copyOf(packet.getData(), packet.getLength())).isEqualTo(expected.bytes());
        }
    }

    private void post(Datagram datagram) {
        Peer peer = sender.peers()
                .insert(new Address("udp", "127.0.0.1", datagram.to().getLocalPort()));
        ByteBuffer whole = ByteBuffer.wrap(datagram.bytes());
        int half = whole.limit() / 2;
        ByteBuffer[] halves = {whole.slice(0, half), whole.slice(half, whole.limit() - half)};
        boolean accepted = switch (random.nextInt(3)) {
            case 0 -> sender.send(peer, whole, null);
            case 1 -> sender.send(peer, whole, 0, whole.limit(), 0, Options.MORE, null);
            default -> sender.send(peer, halves, 0, Options.NONE, null);
        };
        assertThat(accepted).isTrue();
        unfinished++;
    }
}
