package dev.weft.kit.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CursorTest {
    private final Cursor cursor = new Cursor();

    @Test
    void aRunKeepsTheRangesThatWereAppendedWhateverBecomesOfTheirLimits() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            ByteBuffer expected = ByteBuffer.allocate(40 * 20);
            List<ByteBuffer> buffers = new ArrayList<>();
            cursor.clear();
            for (int pieces = random.nextInt(40); pieces > 0; pieces--) {
                ByteBuffer buffer = ByteBuffer.allocate(30);
                random.nextBytes(buffer.array());
                int offset = random.nextInt(10);
                int length = random.nextBoolean() ? 0 : random.nextInt(20);
                cursor.append(buffer, offset, length);
                expected.put(buffer.array(), offset, length);
                buffers.add(buffer);
            }
            buffers.forEach(buffer -> buffer.limit(random.nextInt(30)));
            ByteBuffer drained = ByteBuffer.allocate(cursor.remaining());
            cursor.drain(drained, 0, drained.limit());
            assertThat(drained).isEqualTo(expected.flip());
        }
    }

    @Test
    void itKnowsItsPiecesUntilItIsClearedEvenThoseThatItHasPassed() {
        ByteBuffer first = ByteBuffer.allocate(4);
        Set<ByteBuffer> wanted = Collections.newSetFromMap(new IdentityHashMap<>());
        wanted.add(first);
        cursor.append(first, 0, 4);
        cursor.append(ByteBuffer.allocate(4), 0, 4);
        cursor.skip(6);
        assertThat(cursor.hasPieceIn(wanted)).isTrue();
        cursor.clear();
        cursor.append(ByteBuffer.allocate(4), 0, 4);
        assertThat(cursor.hasPieceIn(wanted)).isFalse();
    }
}
