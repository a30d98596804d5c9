package dev.weft.tests;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.MemoryRegion;
import dev.weft.RemoteRegion;
import dev.weft.Status;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.FieldSource;

/** Sizes and offsets around 2^31. */
@ParameterizedClass
@FieldSource("dev.weft.tests.Subject#SOCKETS_AND_SHM")
@Timeout(600)
class LargeMemoryTest {
    private static final long TWO_GIB = 1L << 31;

    private final Subject subject;

    @AutoClose
    private final Rig rig;

    @TempDir
    Path directory;

    LargeMemoryTest(Subject subject) {
        this.subject = subject;
        rig = subject.rig();
    }

    @BeforeEach
    void releaseEarlierMappings() {
        System.gc();
    }

    @Test
    @Rule("2.1")
    void theLargestBufferArrives() throws IOException {
        Rig.Pair pair = rig.pair();
        assertThat(rig.info.offer().maxMessageBytes()).isEqualTo(Integer.MAX_VALUE);
        ByteBuffer message;
        try (RandomAccessFile file = sparseFile(Integer.MAX_VALUE)) {
            message = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, Integer.MAX_VALUE);
        }
        for (int at = Integer.MAX_VALUE - SMALL; at >= 0; at -= 50_000_017) {
            Payloads.fill(message.slice(at, SMALL), at);
        }
        ByteBuffer into = pair.b().host().allocate(Integer.MAX_VALUE).buffer();
        Op receive = pair.b().receive(into);
        pair.a().send(message).ok();
        assertThat(receive.ok().length()).isEqualTo(Integer.MAX_VALUE);
        assertSameBytes(into, message);
    }

    @Test
    @Rule({"4.1", "4.2"})
    void aMappedFileOf3GibIsReadBeyond2Gib() throws IOException {
        Rig.Pair pair = rig.pair();
        long[] offsets = {TWO_GIB - LARGE / 2, TWO_GIB + 123_456_789, (3L << 30) - LARGE};
        try (RandomAccessFile file = sparseFile(3L << 30)) {
            for (long offset : offsets) {
                file.seek(offset);
                file.write(payload((int) offset, LARGE).array());
            }
        }
        RemoteRegion region = pair.b()
                .host()
                .domain
                .map(directory.resolve("sparse"), REMOTE_READ)
                .remote();
        assertThat(region.sizeBytes()).isEqualTo(3L << 30);
        for (long offset : offsets) {
            Side.expect(payload((int) offset, LARGE), into -> pair.a().read(region, offset, into));
        }
        pair.a().read(region, region.sizeBytes() - 1, blank(2)).endsAs(Status.OUT_OF_RANGE);
    }

    @Test
    @Rule("4.1")
    void aSmallJvmAllocatesMoreThan2Gib() throws IOException {
        try (Children children = new Children()) {
            Child owner = children.actor(subject);
            Side side = Actor.meet(rig, owner, options -> options);
            RemoteRegion region = Actor.region(rig, owner, "allocate", TWO_GIB + (1 << 20));
            long[] offsets = {0, MemoryRegion.WINDOW_BYTES - 9, TWO_GIB - 9, region.sizeBytes() - LARGE};
            LongStream.of(offsets)
                    .forEach(offset -> side.write(region, offset, payload((int) offset, LARGE))
                            .ok());
            for (long offset : offsets) {
                Side.expect(payload((int) offset, LARGE), into -> side.read(region, offset, into));
            }
            assertThat(side.fetchAdd(region, TWO_GIB + 400_000, 5).ok().value()).isZero();
            assertThat(side.fetchAdd(region, TWO_GIB + 400_000, 0).ok().value()).isEqualTo(5);
            owner.tell("return");
            owner.exits(rig);
        }
    }

    private RandomAccessFile sparseFile(long size) throws IOException {
        RandomAccessFile file = new RandomAccessFile(directory.resolve("sparse").toFile(), "rw");
        file.setLength(size);
        return file;
    }
}
