package dev.weft.tests;

import static dev.weft.Capability.SOURCE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weft.Endpoint;
import dev.weft.Peer;
import dev.weft.Status;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/** Datagrams. Any may be lost, so a case repeats its send until one arrives. */
@Needs(on = Needs.Scope.DGRAM)
final class DatagramCases {
    private DatagramCases() {}

    @Rule("2.13")
    static void aDatagramOfAnySizeArrivesWhole(Rig rig) {
        int max = rig.info.offer().maxMessageBytes();
        IntStream.of(0, 1, max / 2, max - 1, max).forEach(length -> {
            Rig.Pair pair = rig.pair();
            deliver(pair.a(), pair.b(), payload(length, length));
        });
    }

    @Rule({"2.13", "1.7"})
    static void everyKindOfBufferCarriesADatagram(Rig rig) throws IOException {
        for (BufferKind kind : BufferKind.values()) {
            Rig.Pair pair = rig.pair();
            ByteBuffer from = kind.holding(rig, payload(1, SMALL));
            ByteBuffer into = (kind.isWritable() ? kind : BufferKind.HEAP).holding(rig, blank(SMALL));
            repeatUntil(pair.b().receive(into), () -> pair.a().send(from).ok(), rig)
                    .ok();
            BufferKind.assertHolds(from, payload(1, SMALL));
            BufferKind.assertHolds(into, payload(1, SMALL));
        }
    }

    @Rule({"2.13", "1.6"})
    static void aDatagramCanBeInjected(Rig rig, Side a, Side b) {
        Side.expect(
                payload(1, SMALL),
                into -> repeatUntil(
                        b.receive(into),
                        () -> {
                            ByteBuffer buffer = payload(1, SMALL);
                            a.inject(buffer);
                            Payloads.fill(buffer, 2);
                        },
                        rig));
    }

    @Rule("2.13")
    static void truncationIsReported(Rig rig, Side a, Side b) {
        ByteBuffer into = blank(10);
        Op receive =
                repeatUntil(b.receive(into), () -> a.send(payload(1, SMALL)).ok(), rig);
        assertThat(receive.endsAs(Status.TRUNCATED).length()).isEqualTo(10);
        assertSameBytes(into, payload(1, 10));
    }

    @Rule("2.13")
    @Needs(value = SOURCE, on = Needs.Scope.DGRAM)
    static void aSenderThatWasNeverInsertedCanBeAnswered(Rig rig) {
        Host host = rig.host();
        Endpoint server = host.open();
        Side client = rig.dial(server.address(), options -> options);
        Op request = repeatUntil(
                rig.post(op -> server.receive(blank(1), op)),
                () -> client.send(blank(1)).ok(),
                rig);
        Peer source = requireNonNull(request.ok().peer());
        assertThat(source.address()).isEqualTo(client.endpoint().address());
        assertThat(deliver(new Side(rig, host, server, source), client, payload(2, SMALL))
                        .peer())
                .isSameAs(client.peer());
    }

    @Rule({"2.13", "1.4"})
    static void anOversizedSendNamesTheLimit(Rig rig, Side a, Side b) {
        int max = rig.info.offer().maxMessageBytes();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> a.send(blank(max + 1)))
                .withMessageContaining(Integer.toString(max));
    }

    static Op.Result deliver(Side from, Side to, ByteBuffer message) {
        return Side.expect(
                message,
                into -> repeatUntil(to.receive(into), () -> from.send(message).ok(), from.rig()));
    }

    private static Op repeatUntil(Op receive, Runnable send, Rig rig) {
        rig.until("one of many datagrams", () -> {
            send.run();
            rig.settle();
            return receive.isDone();
        });
        return receive;
    }
}
