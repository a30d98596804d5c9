package dev.weft.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class PayloadsTest {
    private final Payloads payloads = new Payloads(8);

    @Test
    void aMessageStartsSevenCharactersAfterTheLastAndWraps() {
        assertThat(US_ASCII.decode(payloads.source().slice(Payloads.offset(8), 8))
                        .toString())
                .isEqualTo("UVWXYZ01");
    }

    @Test
    void theCheckNamesTheFirstWrongByte() {
        payloads.check(1, US_ASCII.encode("--789abcde"), 2, 8);
        assertThatThrownBy(() -> payloads.check(1, US_ASCII.encode("--789abXde"), 2, 8))
                .hasMessageContaining("Error at iteration=2 size=8 byte=5");
    }

    @Test
    void buffersStartOnAPage() {
        ByteBuffer buffer = Payloads.pageAligned(100);
        assertThat(buffer.alignmentOffset(0, 4096)).isZero();
        assertThat(buffer.capacity()).isEqualTo(100);
    }
}
