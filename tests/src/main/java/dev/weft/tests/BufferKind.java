package dev.weft.tests;

import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The kinds of {@link ByteBuffer}, each made with a range in its middle and known bytes around it. */
enum BufferKind {
    HEAP,
    DIRECT,
    HEAP_SLICE,
    DIRECT_SLICE,
    MAPPED,
    READ_ONLY_HEAP,
    READ_ONLY_DIRECT;

    static final int MARGIN = 5;
    private static final int MARGIN_SEED = -1;

    boolean isWritable() {
        return this != READ_ONLY_HEAP && this != READ_ONLY_DIRECT;
    }

    ByteBuffer holding(Rig rig, ByteBuffer content) throws IOException {
        ByteBuffer whole = framed(content);
        int size = whole.capacity();
        ByteBuffer buffer = switch (this) {
            case HEAP, READ_ONLY_HEAP -> blank(size);
            case DIRECT, READ_ONLY_DIRECT -> ByteBuffer.allocateDirect(size);
            case HEAP_SLICE -> blank(size + 3).slice(3, size);
            case DIRECT_SLICE -> ByteBuffer.allocateDirect(size + 3).slice(3, size);
            case MAPPED -> map(rig.file(whole), size);
        };
        buffer.put(whole).position(MARGIN).limit(size - MARGIN);
        return (isWritable() ? buffer : buffer.asReadOnlyBuffer()).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Checks that a buffer from {@link #holding} has this content, and is otherwise as it was made. */
    static void assertHolds(ByteBuffer buffer, ByteBuffer content) {
        assertThat(buffer.position()).as("position").isEqualTo(MARGIN);
        assertThat(buffer.remaining()).as("remaining").isEqualTo(content.remaining());
        assertThat(buffer.order()).isEqualTo(ByteOrder.LITTLE_ENDIAN);
        assertSameBytes(buffer.duplicate().clear(), framed(content));
    }

    private static ByteBuffer framed(ByteBuffer content) {
        int length = content.remaining();
        return payload(MARGIN_SEED, length + 2 * MARGIN).put(MARGIN, content, content.position(), length);
    }

    private static ByteBuffer map(Path file, int size) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, size);
        }
    }
}
