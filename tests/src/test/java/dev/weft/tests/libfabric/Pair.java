package dev.weft.tests.libfabric;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Hints;
import dev.weft.Peer;
import java.nio.ByteBuffer;

/** A Weft endpoint and a C peer that know each other. On MSG they are connected; on RDM the first to send dials. */
final class Pair implements AutoCloseable {
    static final String ALL = "dev.weft.tests.libfabric.Flavour#all";
    static final String RDM = "dev.weft.tests.libfabric.Flavour#rdm";
    static final String MSG = "dev.weft.tests.libfabric.Flavour#msg";

    final CPeer c;
    final WeftSide weft;
    final Endpoint endpoint;
    final Peer peer;

    Pair(Flavour flavour) throws Exception {
        this(flavour, WeftSide.hints(flavour.type()));
    }

    Pair(Flavour flavour, Hints hints) throws Exception {
        c = new CPeer(flavour, hints.source());
        weft = new WeftSide(hints);
        if (flavour.type() == EndpointType.RDM) {
            endpoint = weft.domain.openEndpoint(weft.options);
            peer = endpoint.peers().insert(c.address());
            c.tell("insert name=" + CPeer.nameOf(endpoint.address()));
        } else {
            endpoint = weft.domain.connect(weft.options, c.address());
            peer = endpoint.peer();
            c.await("request");
            c.tell("accept text=");
            c.await("connected");
            weft.event(Event.Connected.class);
        }
    }

    void checkWeftToC(int id, int length) throws Exception {
        checkWeftToC(weft, peer, c, id, length);
    }

    void checkCToWeft(int id, int length) throws Exception {
        assertThat(checkCToWeft(c, weft, endpoint, id, length)).isSameAs(peer);
    }

    /** Shows that the connection has lived through what came before. */
    void checkAlive() throws Exception {
        checkWeftToC(9001, 40);
        checkCToWeft(9002, 40);
        assertThat(weft.events.poll()).isNull();
    }

    static void checkWeftToC(WeftSide weft, Peer to, CPeer c, int id, int length) throws Exception {
        ByteBuffer message = Payload.of(id, length);
        c.tell("receive id=" + id + " length=" + (length + 8));
        to.endpoint().send(to, message, id);
        assertThat(c.outcome(id)).isEqualTo(Payload.arrived(message));
        weft.awaitOk(id);
    }

    /** Returns the source that Weft reported. */
    static Peer checkCToWeft(CPeer c, WeftSide weft, Endpoint endpoint, int id, int length) throws Exception {
        ByteBuffer buffer = ByteBuffer.allocateDirect(length + 8);
        endpoint.receive(buffer, id);
        c.tell("send id=" + id + " length=" + length);
        WeftSide.Done done = weft.awaitOk(id);
        assertThat(buffer.limit(done.length())).isEqualTo(Payload.of(id, length));
        assertThat(done.data()).isNull();
        assertThat(c.outcome(id)).isEqualTo("done");
        return done.peer();
    }

    @Override
    public void close() {
        c.close();
        weft.close();
    }
}
