package dev.weft.examples.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class SlotTest {
    private static ByteBuffer stored(Slot slot) {
        return ByteBuffer.allocate(Slot.BYTES).put(slot.encode()).clear();
    }

    @Test
    void aSlotThatIsTornAnywhereNeverPassesForAThirdEntry() {
        Slot older = new Slot("clé", "a".repeat(900));
        Slot newer = new Slot("clé", "b".repeat(700));
        for (int tear = 0; tear <= Slot.BYTES; tear++) {
            assertThat(Slot.decode(stored(older).put(0, stored(newer), 0, tear)))
                    .isIn(older, newer, null);
            assertThat(Slot.decode(stored(newer).put(0, stored(older), 0, tear)))
                    .isIn(older, newer, null);
        }
        assertThat(Slot.decode(stored(newer))).isEqualTo(newer);
    }

    @Test
    void whatDoesNotFitIsRefused() {
        assertThat(new Slot("k", "v".repeat(1015)).encode().remaining()).isEqualTo(Slot.BYTES);
        assertThatIllegalArgumentException()
                .isThrownBy(new Slot("k", "v".repeat(1016))::encode)
                .withMessageContaining("1016 bytes");
        assertThatIllegalArgumentException().isThrownBy(new Slot("", "v")::encode);
        assertThat(Slot.decode(ByteBuffer.allocate(3))).isNull();
    }
}
