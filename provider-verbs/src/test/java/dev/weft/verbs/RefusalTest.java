package dev.weft.verbs;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.FabricException;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RefusalTest {
    /** RoCE pads the missing data with zeros. */
    @Test
    void aRejectionByTheKernelIsWorthAnotherDial() {
        assertThat(RdmTransport.refusal(new byte[148])).isInstanceOf(IOException.class);
        assertThat(RdmTransport.refusal(new byte[0])).isInstanceOf(IOException.class);
    }

    @Test
    void anotherProgramsRejectionIsFinal() {
        assertThat(RdmTransport.refusal("busy".getBytes(US_ASCII))).isInstanceOf(FabricException.class);
    }
}
