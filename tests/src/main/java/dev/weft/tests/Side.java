package dev.weft.tests;

import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Endpoint;
import dev.weft.Envelope;
import dev.weft.Event;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.RemoteRegion;
import java.nio.ByteBuffer;
import java.util.function.Function;

/** An endpoint and one of its peers. Each method retries its post until it is accepted. */
record Side(Rig rig, Host host, Endpoint endpoint, Peer peer) {
    Op send(ByteBuffer buffer) {
        return rig.post(op -> endpoint.send(peer, buffer, op));
    }

    Op send(ByteBuffer buffer, Options options) {
        return rig.post(
                op -> endpoint.send(peer, buffer, buffer.position(), buffer.remaining(), 0, op.with(options), op));
    }

    void inject(ByteBuffer buffer) {
        rig.until("room for an inject", () -> endpoint.inject(peer, buffer));
    }

    Op sendTagged(ByteBuffer buffer, long tag) {
        return rig.post(op -> endpoint.tagged().send(peer, buffer, tag, op));
    }

    Op receive(ByteBuffer buffer) {
        return rig.post(op -> endpoint.receive(buffer, op));
    }

    Op receiveFromPeer(ByteBuffer buffer) {
        return rig.post(op -> endpoint.receive(peer, buffer, op));
    }

    Op receiveTagged(ByteBuffer buffer, long tag, long ignore) {
        return rig.post(op -> endpoint.tagged().receive(null, buffer, tag, ignore, op));
    }

    /** Receives the next untagged message, which must be this one. */
    Op.Result expect(ByteBuffer expected) {
        return expect(expected, this::receive);
    }

    Op.Result expectTagged(ByteBuffer expected, long tag, long ignore) {
        return expect(expected, into -> receiveTagged(into, tag, ignore));
    }

    static Op.Result expect(ByteBuffer expected, Function<ByteBuffer, Op> receive) {
        ByteBuffer into = blank(expected.remaining());
        Op.Result result = receive.apply(into).ok();
        assertThat(result.length()).isEqualTo(expected.remaining());
        assertSameBytes(into, expected);
        return result;
    }

    /** Moves one message to the other side, which shows that both still work, and leaves them connected. */
    Op.Result reach(Side other) {
        return Side.expect(payload(99, SMALL), into -> {
            Op receive = other.receive(into);
            send(payload(99, SMALL)).ok();
            return receive;
        });
    }

    /** Waits until a message with this tag has arrived, unmatched. */
    Envelope awaitUnexpected(long tag) {
        return rig.await("an unexpected message", () -> endpoint.tagged().peek(null, tag, 0));
    }

    Op write(RemoteRegion region, long offset, ByteBuffer buffer) {
        return rig.post(op -> endpoint.rma().write(peer, region, offset, buffer, op));
    }

    Op write(RemoteRegion region, long offset, ByteBuffer buffer, long data, Options options) {
        return rig.post(op -> endpoint.rma()
                .write(
                        peer,
                        region,
                        offset,
                        buffer,
                        buffer.position(),
                        buffer.remaining(),
                        data,
                        op.with(options),
                        op));
    }

    Op read(RemoteRegion region, long offset, ByteBuffer buffer) {
        return rig.post(op -> endpoint.rma().read(peer, region, offset, buffer, op));
    }

    Op fetchAdd(RemoteRegion region, long offset, long addend) {
        return rig.post(op -> endpoint.atomics().fetchAdd(peer, region, offset, addend, op));
    }

    Op flush() {
        return rig.post(op -> endpoint.flush(peer, op));
    }

    Op.Result nextRemoteWrite() {
        return rig.await("a remote write's completion", host.remoteWrites::poll);
    }

    <E extends Event> E nextEvent(Class<E> type) {
        return rig.nextEvent(endpoint.events(), type);
    }

    void assertNoEvent() {
        rig.settle();
        assertThat(endpoint.events().poll()).isNull();
    }

    /** Closes the endpoint while the other hosts are polled, since it waits for their answers. */
    void close() {
        rig.lend(host, endpoint::close).join();
    }
}
