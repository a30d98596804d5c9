package dev.weft.tests.security;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Settings;
import dev.weft.shm.ShmProvider;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Strangers at the sockets from which udp and shm make their links. The packets follow docs/wire.md. */
@Timeout(120)
class BelowTheLinkTest {
    private static final int HELLO = 1;
    private static final int COOKIE = 2;
    private static final int CONNECT = 3;
    private static final int DATA = 5;
    private static final int ACK = 6;

    private final Random random = new Random(1);

    @AutoClose
    private final Scene scene = new Scene();

    private DatagramSocket socketToward(Party server) throws IOException {
        DatagramSocket socket = scene.own(new DatagramSocket(0, InetAddress.getLoopbackAddress()));
        socket.connect(server.address().toSocketAddress());
        socket.setSoTimeout(100);
        return socket;
    }

    private static ByteBuffer packet(int type, long id, int bytes) {
        return ByteBuffer.allocate(bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0, 0xd7 | 1 << 8 | type << 16)
                .putLong(8, id);
    }

    /** Sends the packet until one of this type, for this id, comes back. */
    private static ByteBuffer ask(DatagramSocket socket, ByteBuffer packet, int type, long id) throws IOException {
        ByteBuffer answer = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);
        byte[] bytes = new byte[packet.capacity()];
        packet.get(0, bytes);
        while (true) {
            socket.send(new DatagramPacket(bytes, bytes.length));
            try {
                do {
                    socket.receive(new DatagramPacket(answer.array(), answer.capacity()));
                } while (answer.get(2) != type || answer.getLong(8) != id);
                return answer;
            } catch (SocketTimeoutException e) {
                assertThat(Thread.interrupted()).as("out of time").isFalse();
            }
        }
    }

    @Test
    void udpServesItsPeersAmidRandomDatagrams() throws Exception {
        Party server = scene.party(Way.UDP.rdm());
        Party client = scene.party(Way.UDP.rdm());
        DatagramSocket socket = socketToward(server);
        for (int round = 0; round < 20; round++) {
            for (int i = 0; i < 200; i++) {
                byte[] bytes = new byte
                        [List.of(0, 24, 36, 44, 1 + random.nextInt(65_000)).get(i % 5)];
                random.nextBytes(bytes);
                if (bytes.length >= 3 && random.nextBoolean()) {
                    packet(random.nextInt(10), 0, 16).get(0, bytes, 0, 3);
                }
                socket.send(new DatagramPacket(bytes, bytes.length));
            }
            client.reach(server);
        }
        assertThat(server.endpoint.events().poll()).isNull();
    }

    @Test
    void oneByteAtTheFarEndOfUdpsWindowDoesNotBuyTheWindow() throws Exception {
        Party server = scene.party(Way.UDP.rdm());
        DatagramSocket socket = socketToward(server);
        long before = Scene.liveHeapBytes();
        for (long nonce = 2; nonce <= 2 * 200; nonce += 2) {
            long id = ask(socket, packet(HELLO, nonce, 24), COOKIE, nonce).getLong(16);
            int first = (int) (id >>> 32);
            int limit = ask(socket, packet(CONNECT, id, 24).putLong(16, nonce), ACK, id ^ 1)
                    .getInt(24);
            ByteBuffer far = packet(DATA, id, 37)
                    .putInt(4, first)
                    .putInt(16, limit - 1)
                    .putInt(20, first)
                    .putInt(24, first + 1000)
                    .putInt(28, first - 1);
            while (ask(socket, far, ACK, id ^ 1).getInt(28) != first) {
                // An answer to a repeated CONNECT.
            }
        }
        assertThat(Scene.liveHeapBytes() - before).isLessThan(8 << 20);
        scene.party(Way.UDP.rdm()).reach(server);
    }

    @Test
    void shmDropsDiallersThatNameNoRings(@TempDir Path parent) throws Exception {
        Party server = scene.party(Way.SHM.rdm().set(ShmProvider.DIR, parent));
        Path socket = socketIn(parent);
        Path outside = Files.write(parent.resolve("outside.mem"), new byte[1 << 20]);
        byte[] noise = new byte[1 << 20];
        random.nextBytes(noise);
        Files.write(socket.resolveSibling("1-000000000000000a.mem"), noise);
        Files.write(socket.resolveSibling("1-000000000000000b.mem"), new byte[10]);
        for (String name : List.of(
                "1-000000000000000a.mem\n",
                "1-000000000000000b.mem\n",
                "1-000000000000000c.mem\n",
                "../outside.mem\n",
                "\n",
                new String(Arrays.copyOf(noise, 500), US_ASCII))) {
            assertDropped(socket, name);
        }
        assertThat(outside).hasBinaryContent(new byte[1 << 20]);
        scene.party(Way.SHM.rdm().set(ShmProvider.DIR, parent)).reach(server);
    }

    @Test
    void shmDropsDiallersThatNeverFinishTheName(@TempDir Path parent) throws Exception {
        scene.party(Way.SHM.rdm().set(ShmProvider.DIR, parent).set(Settings.PEER_TIMEOUT, Duration.ofMillis(100)));
        assertDropped(socketIn(parent), "");
        assertDropped(socketIn(parent), "1-0000");
    }

    private static Path socketIn(Path parent) throws IOException {
        try (Stream<Path> files = Files.walk(parent)) {
            return files.filter(file -> file.toString().endsWith(".sock"))
                    .findAny()
                    .orElseThrow();
        }
    }

    private static void assertDropped(Path socket, String said) throws IOException {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            ByteBuffer unsent = US_ASCII.encode(said);
            channel.configureBlocking(false);
            Scene.until("the end of a dialler", () -> {
                try {
                    channel.write(unsent);
                    return channel.read(ByteBuffer.allocate(1)) < 0;
                } catch (IOException reset) {
                    return true;
                }
            });
        }
    }
}
