package dev.weft.kit.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.Status;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class WeftCodecTest {
    private static final Status[] SENT_STATUSES = {
        Status.OK,
        Status.BAD_KEY,
        Status.OUT_OF_RANGE,
        Status.ACCESS_DENIED,
        Status.MISALIGNED,
        Status.REGION_CLOSED,
        Status.UNSUPPORTED
    };

    private final Codec codec = WeftCodec.INSTANCE;
    private final ByteBuffer wire = ByteBuffer.allocate(Frame.MAX_HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);

    private static <T> T any(Random random, T[] values) {
        return values[random.nextInt(values.length)];
    }

    private static Frame randomFrame(Random random) {
        Frame frame = new Frame();
        frame.reset(any(random, Frame.Kind.values()), random.nextInt(128), 0);
        frame.payloadBytes = random.nextInt(1 + (frame.kind == Frame.Kind.MESSAGE ? Codec.EAGER_BYTES : 512 * 1024));
        frame.tag = frame.has(Frame.TAGGED) ? random.nextLong() : 0;
        frame.data = frame.has(Frame.DATA) ? random.nextLong() : 0;
        if (frame.kind == Frame.Kind.MESSAGE && frame.flags < Frame.CONFIRM) {
            return frame;
        }
        frame.id = random.nextLong();
        frame.status = any(random, SENT_STATUSES);
        for (int i = random.nextInt(5); i > 0; i--) {
            frame.ranges.add(random.nextLong(), random.nextLong(), random.nextInt() >>> 3);
        }
        if (frame.kind == Frame.Kind.ATOMIC) {
            frame.atomicOp = any(random, AtomicOp.values());
            frame.dataType = any(random, DataType.values());
        } else {
            frame.length = random.nextInt() >>> 1;
            frame.position = random.nextInt() >>> 1;
        }
        return frame;
    }

    @Property(seed = "11", tries = 500)
    void aHeaderIsReadBackWholeAndNoSooner(@ForAll long seed) throws ProtocolException {
        Frame sent = randomFrame(new Random(seed));
        int size = codec.encode(sent, wire, 0);

        for (int available = 0; available < size; available++) {
            assertThat(codec.decode(wire.slice(0, available).order(wire.order()), 0, available, new Frame()))
                    .isZero();
        }
        Frame read = new Frame();
        assertThat(codec.decode(wire, 0, size, read)).isEqualTo(size);
        assertThat(read)
                .usingRecursiveComparison()
                .ignoringFields(sent.kind == Frame.Kind.ATOMIC ? new String[] {"length", "position"} : new String[0])
                .isEqualTo(sent);
    }

    @Property(seed = "13", tries = 5000)
    void aDamagedHeaderIsRefusedOrStaysInBounds(@ForAll long seed) throws ProtocolException {
        Random random = new Random(seed);
        int size = codec.encode(randomFrame(random), wire, 0);
        wire.put(random.nextInt(size), (byte) random.nextInt());
        Frame read = new Frame();
        try {
            assertThat(codec.decode(wire.slice(0, size).order(wire.order()), 0, size, read))
                    .isBetween(0, size);
        } catch (ProtocolException refused) {
            assertThat(refused).hasMessageStartingWith("a frame ");
            return;
        }
        assertThat(new long[] {read.payloadBytes, read.length, read.position, read.ranges.totalBytes()})
                .satisfies(
                        lengths -> assertThat(Arrays.stream(lengths)).allMatch(n -> n >= 0 && n <= Integer.MAX_VALUE));
    }

    @Test
    void version1KeepsItsBytes() throws ProtocolException {
        Frame frame = new Frame();
        frame.reset(Frame.Kind.MESSAGE, Frame.TAGGED, 0);
        frame.tag = 0x1234;
        frame.payloadBytes = 5;
        assertThat(hex(frame)).isEqualTo("0001000005000000" + "3412000000000000");

        frame.reset(Frame.Kind.ATOMIC, Frame.FETCH, 9);
        frame.atomicOp = AtomicOp.SUM;
        frame.dataType = DataType.INT64;
        frame.payloadBytes = 8;
        frame.ranges.add(0x55, 0x100, 8);
        assertThat(hex(frame))
                .isEqualTo("0610000108000000" + "0900000000000000" + "0200000006000000" + "0001000000000000"
                        + "0800000000000000" + "5500000000000000");
    }

    private String hex(Frame frame) throws ProtocolException {
        byte[] bytes = new byte[codec.encode(frame, wire, 0)];
        wire.get(0, bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
