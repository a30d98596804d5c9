package dev.weft.udp.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RangeSetTest {
    @Test
    void agreesWithASetOfBits() {
        SplittableRandom random = new SplittableRandom(1);
        RangeSet ranges = new RangeSet();
        BitSet model = new BitSet();
        for (int step = 0; step < 20_000; step++) {
            int start = 1 + random.nextInt(200);
            int end = start + 1 + random.nextInt(12);
            assertThat(ranges.covers(start, end)).isEqualTo(model.nextClearBit(start) >= end);
            assertThat(ranges.touches(start, end))
                    .isEqualTo(!model.get(start - 1, end + 1).isEmpty());
            if (random.nextInt(12) == 0) {
                ranges.removeBelow(start);
                model.clear(0, start);
            } else {
                ranges.add(start, end);
                model.set(start, end);
            }
            int from = 0;
            for (int i = 0; i < ranges.count(); i++) {
                assertThat(ranges.start(i)).isEqualTo(model.nextSetBit(from));
                from = model.nextClearBit(model.nextSetBit(from));
                assertThat(ranges.end(i)).isEqualTo(from);
            }
            assertThat(model.nextSetBit(from)).isEqualTo(-1);
        }
    }
}
