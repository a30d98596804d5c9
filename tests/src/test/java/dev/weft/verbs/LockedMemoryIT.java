package dev.weft.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Access;
import dev.weft.EndpointType;
import dev.weft.FabricException;
import dev.weft.Status;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/** Run as an ordinary user whose locked-memory limit is at most 4 MiB. */
class LockedMemoryIT {
    private static final int TOO_MUCH = 8 << 20;

    @Test
    void aRefusedRegistrationStatesTheBytesAndTheLimit() {
        String bytes = "cannot register " + TOO_MUCH + " bytes";
        String limit = "may lock " + Sysfs.SYSTEM.lockableBytes() + " bytes";
        try (End.Pair pair = End.Pair.connect(Guest.info(EndpointType.MSG, Guest.RXE))) {
            End a = pair.a();
            assertThatThrownBy(() -> a.domain.allocate(TOO_MUCH, Access.REMOTE_READ))
                    .isInstanceOf(FabricException.class)
                    .hasMessageContainingAll(bytes, limit, "ulimit -l");
            a.endpoint.send(a.peer(), ByteBuffer.allocate(TOO_MUCH), "large");
            End.Result large = a.await("large");
            assertThat(large.status()).isEqualTo(Status.UNSUPPORTED);
            assertThat(large.cause()).contains(bytes, limit);

            pair.b().endpoint.receive(ByteBuffer.allocate(1000), "in");
            a.endpoint.send(a.peer(), ByteBuffer.allocate(1000), "small");
            assertThat(pair.b().ok("in").length()).isEqualTo(1000);
        }
    }
}
