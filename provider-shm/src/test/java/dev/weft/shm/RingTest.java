package dev.weft.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.kit.link.Link;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RingTest {
    private static final int RING_BYTES = 2048;
    private static final int START = 128;

    private static ByteBuffer memory() {
        return ByteBuffer.allocateDirect(START + RING_BYTES + 64)
                .alignedSlice(64)
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    @Test
    void anIdleReaderWritesOnlyToRoomThatItHasNotReturned() throws IOException {
        ByteBuffer memory = memory();
        RingWriter writer = new RingWriter(memory, START, RING_BYTES, 0);
        RingReader reader = new RingReader(memory, START, RING_BYTES, 0);
        int length = Ring.maxFrameBytes(RING_BYTES);
        byte[] ones = new byte[length];
        Arrays.fill(ones, (byte) 1);
        memory.put(writer.claim(length), ones);
        writer.commit(length);
        reader.poll((buffer, offset, bytes) -> bytes);
        reader.returnRoom();
        int returnedUntil = START + (int) memory.getLong(0);
        ByteBuffer before = ByteBuffer.allocate(memory.capacity()).put(0, memory, 0, memory.capacity());

        assertThat(reader.poll((buffer, offset, bytes) -> bytes)).isFalse();

        assertThat(IntStream.range(0, memory.capacity()).filter(at -> memory.get(at) != before.get(at)))
                .isNotEmpty()
                .allMatch(at -> at >= returnedUntil && at < START + Ring.span(length));
    }

    @Property(seed = "3", tries = 100)
    void framesArriveInOrderEvenIfTheirBytesLookLikeHeaders(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        ByteBuffer memory = memory();
        RingWriter writer = new RingWriter(memory, START, RING_BYTES, 0);
        RingReader reader = new RingReader(memory, START, RING_BYTES, 0);
        ArrayDeque<ByteBuffer> inFlight = new ArrayDeque<>();
        int lap = Ring.FIRST_LAP;
        int lastOffset = 0;
        for (int step = 0; step < 2000; step++) {
            if (random.nextBoolean()) {
                int claimed = 1 + random.nextInt(Ring.maxFrameBytes(RING_BYTES));
                int offset = writer.claim(claimed);
                if (offset == Link.FULL) {
                    assertThat(reader.hasFrame())
                            .as("a ring that has been read has room")
                            .isTrue();
                    continue;
                }
                lap += offset < lastOffset ? 1 : 0;
                lastOffset = offset;
                ByteBuffer frame = forgedHeaders(1 + random.nextInt(claimed), lap + 1);
                memory.put(offset, frame, 0, frame.limit());
                writer.commit(frame.limit());
                inFlight.add(frame);
            } else {
                reader.poll((buffer, offset, length) -> {
                    ByteBuffer expected = inFlight.element();
                    assertThat(buffer.slice(offset, length)).isEqualTo(expected);
                    int taken = random.nextInt(4) == 0 ? random.nextInt(length) : length;
                    if (!expected.position(expected.position() + taken).hasRemaining()) {
                        inFlight.remove();
                    }
                    return taken;
                });
                if (reader.isRoomDue()) {
                    reader.returnRoom();
                }
            }
            if (!inFlight.isEmpty()) {
                assertThat(reader.hasFrame()).isTrue();
            }
        }
        assertThat(lap).isGreaterThan(10);
    }

    private static ByteBuffer forgedHeaders(int length, int lap) {
        ByteBuffer frame = ByteBuffer.allocate(length + 8).order(ByteOrder.LITTLE_ENDIAN);
        while (frame.position() < length) {
            frame.putLong(Ring.header(lap, 8));
        }
        return frame.position(0).limit(length);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -2, RING_BYTES, Integer.MAX_VALUE})
    void anImpossibleLengthIsRefused(int length) {
        ByteBuffer memory = memory().putLong(START, Ring.header(Ring.FIRST_LAP, length));

        assertThatThrownBy(() -> new RingReader(memory, START, RING_BYTES, 0).poll((buffer, offset, bytes) -> bytes))
                .isInstanceOf(ProtocolException.class);
    }

    @Test
    void framesOfOneLengthAreOfferedTogether() throws Exception {
        ByteBuffer memory = memory();
        RingWriter writer = new RingWriter(memory, START, RING_BYTES, 0);
        for (int length : new int[] {9, 9, 9, 40}) {
            memory.put(writer.claim(length), (byte) length);
            writer.commit(length);
        }
        List<String> offers = new ArrayList<>();

        new RingReader(memory, START, RING_BYTES, 0).poll(new Link.Reader() {
            @Override
            public int read(ByteBuffer buffer, int offset, int length) {
                throw new AssertionError("nothing was declined");
            }

            @Override
            public int readAlike(ByteBuffer buffer, int offset, int length, int strideBytes, int count) {
                offers.add(count + " of " + buffer.get(offset + (count - 1) * strideBytes));
                return Math.min(count, 2);
            }
        });

        assertThat(offers).containsExactly("3 of 9", "1 of 9", "1 of 40");
    }

    @Test
    void noLapIsMistakenForFreshMemory() {
        assertThat(Ring.lapAfter(-1)).isEqualTo(Ring.FIRST_LAP);
    }
}
