package dev.weft.tests.libfabric;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.ConnectionRequest;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Status;
import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** MSG connections with real libfabric, in both roles. */
class MsgConnectionTest {
    private static final String LONGEST = "x".repeat(Domain.MAX_CONNECTION_DATA_BYTES);

    private static ByteBuffer text(String text) {
        return US_ASCII.encode(text);
    }

    private static WeftSide open() {
        return new WeftSide(WeftSide.hints(EndpointType.MSG));
    }

    private static ConnectionRequest requestFrom(CPeer c, WeftSide weft, String text) throws InterruptedException {
        c.tell("connect name=" + CPeer.nameOf(weft.domain.listen(weft.events).address()) + " text=" + text);
        ConnectionRequest request = weft.event(ConnectionRequest.class);
        assertThat(request.data()).isEqualTo(text(text));
        return request;
    }

    @ParameterizedTest
    @MethodSource(Pair.MSG)
    void libfabricAcceptsWeftAndSeesItClose(Flavour flavour) throws Exception {
        try (WeftSide weft = open();
                CPeer c = new CPeer(flavour)) {
            Endpoint endpoint = weft.domain.connect(weft.options, c.address(), text(LONGEST));
            assertThat(c.await("request text=")).isEqualTo(LONGEST);
            c.tell("accept text=welcome");
            c.await("connected");
            assertThat(weft.event(Event.Connected.class).data()).isEqualTo(text("welcome"));
            Pair.checkWeftToC(weft, endpoint.peer(), c, 1, 50);
            endpoint.close();
            c.await("shutdown");
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.MSG)
    void weftAcceptsLibfabricAndSeesItClose(Flavour flavour) throws Exception {
        try (WeftSide weft = open();
                CPeer c = new CPeer(flavour)) {
            Endpoint endpoint = requestFrom(c, weft, "hello").accept(weft.options, text(LONGEST));
            assertThat(c.await("connected text=")).isEqualTo(LONGEST);
            weft.event(Event.Connected.class);
            Pair.checkCToWeft(c, weft, endpoint, 1, 50);
            Pair.checkWeftToC(weft, endpoint.peer(), c, 2, 50);
            c.tell("close");
            assertThat(weft.event(Event.Disconnected.class).peer()).isSameAs(endpoint.peer());
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.MSG)
    void libfabricRejectsWeft(Flavour flavour) throws Exception {
        try (WeftSide weft = open();
                CPeer c = new CPeer(flavour)) {
            Endpoint endpoint = weft.domain.connect(weft.options, c.address(), text("hello"));
            endpoint.send(endpoint.peer(), text("early"), "send");
            assertThat(c.await("request text=")).isEqualTo("hello");
            c.tell("reject text=go away");
            assertThat(weft.event(Event.Rejected.class).data()).isEqualTo(text("go away"));
            assertThat(weft.await("send").status()).isEqualTo(Status.REJECTED);
        }
    }

    @ParameterizedTest
    @MethodSource(Pair.MSG)
    void weftRejectsLibfabric(Flavour flavour) throws Exception {
        try (WeftSide weft = open();
                CPeer c = new CPeer(flavour)) {
            requestFrom(c, weft, LONGEST).reject(text("go away"));
            assertThat(c.await("rejected text=")).isEqualTo("go away");
        }
    }
}
