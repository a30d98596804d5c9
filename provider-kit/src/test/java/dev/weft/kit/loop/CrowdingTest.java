package dev.weft.kit.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On a simulated clock, which like the real one may start anywhere. */
class CrowdingTest {
    private static final long QUICK_NS = 1_000;
    private static final long SLICE_NS = 3_000_000;
    private static final long SECOND_NS = 1_000_000_000;

    private final Crowding crowding = new Crowding();
    private long nowNs;

    private void yieldFor(long lengthNs) {
        crowding.yielded(nowNs, nowNs + lengthNs);
        nowNs += lengthNs;
    }

    /** Waits again and again, and returns the time spent in yields. */
    private long waitFor(long lengthNs, long yieldNs) {
        long yieldedNs = 0;
        for (long startNs = nowNs; nowNs - startNs < lengthNs; nowNs += 50_000) {
            if (!crowding.isCrowded(nowNs)) {
                yieldFor(yieldNs);
                yieldedNs += yieldNs;
            }
        }
        return yieldedNs;
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -SECOND_NS, Long.MAX_VALUE - SECOND_NS})
    void aThreadThatComputesIsSeldomGivenTheCore(long originNs) {
        nowNs = originNs;
        assertThat(crowding.isCrowded(nowNs)).isFalse();
        assertThat(waitFor(10 * SECOND_NS, SLICE_NS)).isBetween(SLICE_NS, 10 * SECOND_NS / 50);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -SECOND_NS, Long.MAX_VALUE - SECOND_NS})
    void waitersYieldAgainSoonAfterTheCoreIsFreeAndPassOverAccidents(long originNs) {
        nowNs = originNs;
        waitFor(10 * SECOND_NS, SLICE_NS);
        assertThat(waitFor(SECOND_NS / 3, QUICK_NS)).isPositive();
        for (int accident = 0; accident < 3; accident++) {
            yieldFor(SLICE_NS);
            assertThat(crowding.isCrowded(nowNs)).isFalse();
            IntStream.range(0, 100).forEach(i -> yieldFor(QUICK_NS));
        }
    }
}
