package dev.weft.kit.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Rma;
import dev.weft.kit.wire.Frame.Kind;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LibfabricCodecPropertiesTest {
    private static final Kind[] REQUESTS = {Kind.MESSAGE, Kind.OFFER, Kind.WRITE, Kind.READ};

    private static Frame randomRequest(Random random) {
        Kind kind = REQUESTS[random.nextInt(REQUESTS.length)];
        int any = random.nextInt() & (Frame.TAGGED | Frame.DATA | Frame.CONFIRM);
        int flags = switch (kind) {
            case OFFER -> any | Frame.TAGGED;
            case WRITE -> (any & ~Frame.TAGGED) | Frame.LAST;
            case READ -> 0;
            default -> any;
        };
        int length = random.nextInt(Integer.MAX_VALUE) >> random.nextInt(31);
        Frame frame = LibfabricCodecTest.frame(kind, flags, 1, kind == Kind.MESSAGE ? length : 0);
        frame.length = kind == Kind.OFFER ? length : 0;
        frame.tag = frame.has(Frame.TAGGED) ? random.nextLong() : 0;
        frame.data = frame.has(Frame.DATA) ? random.nextLong() : 0;
        for (int i = kind == Kind.WRITE || kind == Kind.READ ? random.nextInt(Rma.MAX_RANGES + 1) : 0; i > 0; i--) {
            frame.ranges.add(random.nextLong(), random.nextLong(), length / Rma.MAX_RANGES);
        }
        frame.payloadBytes += kind == Kind.WRITE ? (int) frame.ranges.totalBytes() : 0;
        return frame;
    }

    private static List<Object> meaning(Frame f) {
        List<Object> fields = new ArrayList<>(List.of(f.kind, f.flags, f.payloadBytes, f.length, f.tag, f.data));
        for (int i = 0; i < f.ranges.count(); i++) {
            fields.add(List.of(f.ranges.key(i), f.ranges.offset(i), f.ranges.length(i)));
        }
        return fields;
    }

    private static ByteBuffer header(Frame frame) throws ProtocolException {
        ByteBuffer bytes = ByteBuffer.allocate(Frame.MAX_HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        return bytes.limit(new LibfabricCodec(true, true).encode(frame, bytes, 0));
    }

    @Property(seed = "3")
    void aRequestIsReadBackOnlyOnceItsHeaderIsWhole(@ForAll Random random) throws ProtocolException {
        Frame sent = randomRequest(random);
        ByteBuffer bytes = header(sent);
        LibfabricCodec reader = new LibfabricCodec(true, true);
        Frame read = randomRequest(random);
        for (int available = 0; available < bytes.limit(); available++) {
            assertThat(reader.decode(bytes, 0, available, read)).isZero();
        }
        assertThat(reader.decode(bytes, 0, bytes.limit(), read)).isEqualTo(bytes.limit());
        assertThat(meaning(read)).isEqualTo(meaning(sent));
    }

    /** The buffer ends with the header, so a read beyond it would throw. */
    @Property(seed = "4", tries = 10_000)
    void aDamagedHeaderIsRefusedOrSane(@ForAll Random random) throws ProtocolException {
        ByteBuffer bytes = header(randomRequest(random));
        for (int i = random.nextInt(3); i >= 0; i--) {
            bytes.put(random.nextInt(random.nextBoolean() ? 8 : bytes.limit()), (byte)
                    (random.nextInt(256) >> random.nextInt(8)));
        }
        Frame read = new Frame();
        try {
            assertThat(new LibfabricCodec(true, true).decode(bytes, 0, bytes.limit(), read))
                    .isBetween(0, bytes.limit());
        } catch (ProtocolException refused) {
            assertThat(refused).message().isNotBlank();
            return;
        }
        assertThat(read.kind).isIn((Object[]) REQUESTS);
        assertThat(read.payloadBytes).isNotNegative();
        assertThat(read.length).isNotNegative();
        assertThat(read.ranges.totalBytes()).isBetween(0L, (long) Integer.MAX_VALUE);
    }
}
