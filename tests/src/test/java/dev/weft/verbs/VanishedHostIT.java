package dev.weft.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Peer;
import dev.weft.Status;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class VanishedHostIT {
    /** A close that waited would poll the device for a second, and a thousand such peers would cost a thousand. */
    @Test
    void aLinkWhoseLastFrameLeftLongAgoClosesWithoutWaiting() throws Exception {
        Guest.shell("tests/vm/cable lay rxe");
        try (RdmEnd near = new RdmEnd("rxe_a");
                RdmEnd far = new RdmEnd("rxe_b")) {
            Peer peer = near.peer(far);
            near.endpoint.flush(peer, null);
            assertThat(near.next(far)).isEqualTo(Status.OK);
            Guest.shell("tests/vm/cable cut rxe");
            try {
                near.endpoint.inject(peer, ByteBuffer.allocate(8));
                near.endpoint.flush();
                Thread.sleep(1100);
                assertThat(peer.route()).contains("verbs");

                long callsBefore = AsyncEvents.nativeCallsOfOpenContexts();
                near.endpoint.peers().disconnect(peer);
                assertThat(AsyncEvents.nativeCallsOfOpenContexts() - callsBefore)
                        .isLessThan(20);
            } finally {
                Guest.shell("tests/vm/cable mend rxe");
            }
        }
    }
}
