package dev.weft.tests.fuzz;

import static dev.weft.tests.fuzz.Target.check;
import static dev.weft.tests.fuzz.Target.number;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.weft.Receiver;
import dev.weft.kit.link.Link;
import dev.weft.udp.protocol.Connection;
import dev.weft.udp.protocol.Limits;
import dev.weft.udp.protocol.Switchboard;
import dev.weft.udp.socket.PacketSocket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Two ends of udp's protocol in memory. The fuzzer is the network, and may lose, repeat, change and invent packets. */
final class Udp {
    private static final Limits LIMITS = new Limits(Limits.MIN_WINDOW_BYTES, 30_000_000_000L);
    private static final InetSocketAddress ADDRESS = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
    private static final ByteBuffer OUTPUT =
            ByteBuffer.allocate(PacketSocket.MAX_SEND_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private static final int DATAGRAM_BYTES = 1472;
    private static final int MAX_STEPS = 200;

    private final FuzzedDataProvider data;
    private final End[] ends = {new End(0), new End(1)};
    private long nowNs;

    private final class End implements PacketSocket {
        final List<byte[]> sent = new ArrayList<>();
        final List<Connection> connections = new ArrayList<>();
        final Switchboard board;
        int delivered;

        End(long seed) {
            board = new Switchboard(this, LIMITS, new SplittableRandom(seed), peer -> DATAGRAM_BYTES, connections::add);
        }

        void take(byte[] datagram) {
            int sentBefore = sent.size();
            board.receive(ByteBuffer.wrap(datagram).order(ByteOrder.LITTLE_ENDIAN), 0, datagram.length, nowNs);
            int answerBytes = sent.subList(sentBefore, sent.size()).stream()
                    .mapToInt(answer -> answer.length)
                    .sum();
            check(answerBytes <= datagram.length, "a stranger gets no more than it sent");
            step();
        }

        void step() {
            for (Connection connection : connections) {
                int rounds = 0;
                do {
                    connection.runTimers(nowNs);
                    connection.transmit(nowNs);
                    check(++rounds < 100, "no deadline stays in the past");
                } while (connection.deadlineNs() <= nowNs);
                int readable = connection.readableBytes();
                check(readable >= 0 && readable <= LIMITS.windowBytes(), "the window bounds what is kept");
            }
        }

        @Override
        public Route routeTo(InetSocketAddress destination) {
            return (length, segmentBytes) -> {
                check(segmentBytes <= DATAGRAM_BYTES, "datagrams fit the interface");
                for (int at = 0; at < length; at += segmentBytes) {
                    sent.add(new byte[Math.min(segmentBytes, length - at)]);
                    OUTPUT.get(at, sent.get(sent.size() - 1));
                }
                return Math.ceilDiv(length, segmentBytes);
            };
        }

        @Override
        public ByteBuffer sendBuffer() {
            return OUTPUT;
        }

        @Override
        public int receive(Receiver receiver) {
            return 0;
        }

        @Override
        public InetSocketAddress source() {
            return ADDRESS;
        }

        @Override
        public boolean forbidFragments() {
            return true;
        }

        @Override
        public long drops() {
            return 0;
        }
    }

    Udp(FuzzedDataProvider data) {
        this.data = data;
    }

    void run() throws IOException {
        ends[0].connections.add(ends[0].board.dial(ADDRESS, nowNs));
        ends[0].step();
        for (int packets = 4 - data.consumeInt(0, 4), i = 0; i < packets; i++) {
            deliver(ends[i % 2], ends[1 - i % 2], 1);
        }
        for (int step = 0; step < MAX_STEPS && data.remainingBytes() > 0; step++) {
            int side = data.consumeInt(0, 1);
            act(ends[side], ends[1 - side]);
            ends[side].step();
        }
    }

    private void act(End end, End other) throws IOException {
        switch (data.consumeInt(0, 8)) {
            case 0 -> deliver(end, other, data.consumeInt(1, 20));
            case 1 -> end.delivered = Math.min(end.delivered + 1, end.sent.size());
            case 2 -> nowNs += 1L << data.consumeInt(10, 33);
            case 3 -> other.take(data.consumeBytes(data.consumeInt(0, 100)));
            case 4, 5 -> {
                if (!end.connections.isEmpty()) {
                    use(data.pickValue(end.connections));
                }
            }
            default -> {
                if (!end.sent.isEmpty()) {
                    other.take(changed(end.sent.get(end.sent.size() - 1 - data.consumeInt(0, end.sent.size() - 1))));
                }
            }
        }
    }

    private static void deliver(End from, End to, int packets) {
        for (int i = 0; i < packets && from.delivered < from.sent.size(); i++) {
            to.take(from.sent.get(from.delivered++));
        }
    }

    private void use(Connection connection) throws IOException {
        int bytes = data.consumeInt(1, Connection.MAX_CLAIM_BYTES);
        switch (data.consumeInt(0, 7)) {
            case 0, 1, 2 ->
                connection.read((buffer, offset, length) -> {
                    check(offset >= 0 && offset + length <= buffer.limit(), "what is offered lies in the buffer");
                    return Math.min(bytes, length);
                });
            case 7 -> connection.close(nowNs);
            default -> {
                if (connection.claim(bytes) != Link.FULL && connection.commit(bytes)) {
                    connection.transmitFullBursts(nowNs);
                }
            }
        }
    }

    /** Fields are moved rather than replaced, since only values near the true ones get past the first checks. */
    private byte[] changed(byte[] original) {
        int length = data.consumeBoolean() ? original.length : 36 + data.consumeInt(0, 64);
        byte[] bytes = Arrays.copyOf(original, length);
        ByteBuffer packet = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        if (data.consumeBoolean()) {
            packet.put(2, (byte) data.consumeInt(0, 9)).put(3, (byte) data.consumeInt(0, 3));
        }
        for (int changes = data.consumeInt(0, 5); changes > 0; changes--) {
            int at = 4 * data.consumeInt(1, Math.min(length, 64) / 4 - 1);
            int near = packet.getInt(at < 36 ? at : 20);
            packet.putInt(at, near + (int) (data.consumeBoolean() ? number(data) : -number(data)));
        }
        return bytes;
    }
}
