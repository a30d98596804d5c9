package dev.weft.tests.libfabric;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Endpoint;
import dev.weft.Event;
import dev.weft.SharedKey;
import dev.weft.Status;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real libfabric can prove no key, so an endpoint that has one exchanges nothing with it. */
class ProtectionTest {
    private static WeftSide open(Flavour flavour) {
        return new WeftSide(WeftSide.hints(flavour.type()).key(SharedKey.random()));
    }

    @ParameterizedTest
    @MethodSource(Pair.RDM)
    void weftSendsNothingToLibfabric(Flavour flavour) throws Exception {
        try (WeftSide weft = open(flavour);
                CPeer c = new CPeer(flavour)) {
            Endpoint endpoint = weft.domain.openEndpoint(weft.options);
            endpoint.send(endpoint.peers().insert(c.address()), Payload.of(1, 8), "send");
            WeftSide.Done done = weft.await("send");
            assertThat(done.status()).isEqualTo(Status.REJECTED);
            assertThat(done.cause()).contains("it is libfabric, which has neither");
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.MSG)
    void libfabricSeesNoConnectionDataAndItsAcceptanceCountsForNothing(Flavour flavour) throws Exception {
        try (WeftSide weft = open(flavour);
                CPeer c = new CPeer(flavour)) {
            weft.domain.connect(weft.options, c.address(), US_ASCII.encode("private"));
            assertThat(c.await("request text=")).isEmpty();
            c.tell("accept text=welcome");
            assertThat(weft.event(Event.PeerFailed.class).cause()).hasMessageContaining("it is libfabric");
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.MSG)
    void libfabricIsRejectedBeforeTheApplicationHearsOfIt(Flavour flavour) throws Exception {
        try (WeftSide weft = open(flavour);
                CPeer c = new CPeer(flavour)) {
            c.tell("connect name="
                    + CPeer.nameOf(weft.domain.listen(weft.events).address()) + " text=hello");
            c.await("rejected");
            assertThat(weft.events.poll()).isNull();
        }
    }
}
