package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemoteRegionTest {
    @Test
    void theByteFormIsPinned() {
        byte[] bytes = HexFormat.of().parseHex("01" + "fedcba9876543210" + "0000000200000001" + "00007f0000001000");
        RemoteRegion region = new RemoteRegion(0xfedcba9876543210L, (8L << 30) + 1, 0x7f0000001000L);
        assertThat(region.toBytes()).isEqualTo(bytes).hasSize(RemoteRegion.BYTES);
        assertThat(RemoteRegion.fromBytes(bytes)).isEqualTo(region);
    }

    @Test
    void everyHandleRoundTrips() {
        Random random = new Random(3);
        for (int round = 0; round < 1000; round++) {
            RemoteRegion region = new RemoteRegion(random.nextLong(), random.nextLong() >>> 1, random.nextLong());
            assertThat(RemoteRegion.fromBytes(region.toBytes())).isEqualTo(region);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', not 0",
        "0100, not 2",
        "010000000000000001000000000000000100, not 18",
        "ff00000000000000010000000000000001, version 255",
        "010000000000000001ffffffffffffffff0000000000000000, cannot have -1 bytes"
    })
    void otherBytesAreRefusedWithTheReason(String hex, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RemoteRegion.fromBytes(HexFormat.of().parseHex(hex)))
                .withMessageContaining(reason);
    }

    @Test
    void theTextHidesTheKey() {
        assertThat(new RemoteRegion(123456789, 64)).hasToString("RemoteRegion[64 bytes]");
    }
}
