package dev.weft.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Access;
import dev.weft.CompletionHandler;
import dev.weft.Counter;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.FabricException;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.MemoryRegion;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.Status;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Orders of events that the kit's rig does not produce, stepped by hand under manual progress. */
@Timeout(120)
class InterleavingTest {
    private static final Duration FOR_EVER = Duration.ofHours(1);

    private final List<Endpoint> opened = new ArrayList<>();
    private final Map<Object, Status> ended = new HashMap<>();
    private final CompletionHandler record = done -> ended.put(done.context(), done.status());

    private Endpoint open(String provider, Progress progress, Duration linger) {
        Hints hints =
                Hints.of(EndpointType.RDM).provider(provider).progress(progress).set(Settings.LINGER, linger);
        opened.add(Fabrics.open(provider.equals("shm") ? hints : hints.domain("lo")));
        return opened.get(opened.size() - 1);
    }

    private Endpoint open(String provider) {
        return open(provider, Progress.MANUAL, Duration.ZERO);
    }

    @AfterEach
    void closeAll() {
        for (Endpoint endpoint : opened) {
            try {
                endpoint.close();
            } catch (FabricException undelivered) {
                assertThat(undelivered).hasMessageContaining("could not deliver");
            }
        }
    }

    private void pollUntil(BooleanSupplier condition, Endpoint... endpoints) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.interrupted()).as("timed out").isFalse();
            Arrays.stream(endpoints).forEach(endpoint -> endpoint.completions().poll(record));
        }
    }

    private Peer connect(Endpoint from, Endpoint to) {
        Peer peer = from.peers().insert(to.address());
        from.flush(peer, peer);
        pollUntil(() -> ended.containsKey(peer), from, to);
        return peer;
    }

    @Test
    void closeReportsMuchThatThePeerNeverConfirmed() {
        Endpoint sender = open("sockets");
        Endpoint absent = open("sockets");
        Peer peer = connect(sender, absent);
        sender.send(peer, ByteBuffer.allocate(60_000), "sent");
        pollUntil(() -> ended.containsKey("sent"), sender, absent);

        assertThatThrownBy(sender::close)
                .isInstanceOf(FabricException.class)
                .hasMessageContaining("not confirmed within FI_LINGER");
    }

    @Test
    void resettingACounterDoesNotLoseATriggerThatWasReached() {
        Domain domain = open("shm").domain();
        Counter sends = domain.openCounter();
        Endpoint sender = domain.openEndpoint(
                EndpointOptions.of(domain.openCompletionQueue()).count(sends, Operation.SEND));
        Endpoint receiver = open("shm");
        Peer peer = connect(sender, receiver);
        sender.send(peer, ByteBuffer.allocate(1), 0, 1, 0, Options.after(sends, 1), "triggered");
        sender.inject(peer, ByteBuffer.allocate(1));
        sends.set(-100);

        pollUntil(() -> ended.containsKey("triggered"), sender);
        assertThat(ended).containsEntry("triggered", Status.OK);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sockets", "shm"})
    void aSteadyReaderDoesNotPutOffTheGoodbye(String provider) throws InterruptedException {
        Endpoint server = open(provider, Progress.AUTO, FOR_EVER);
        Endpoint client = open(provider);
        ByteBuffer landing = ByteBuffer.allocateDirect(4 << 20);
        RemoteRegion region = server.domain()
                .register(ByteBuffer.allocateDirect(4 << 20), Access.REMOTE_READ)
                .remote();
        Peer peer = connect(client, server);
        IntStream.range(0, 8).forEach(i -> client.rma().read(peer, region, 0, landing, null));
        Thread closer = new Thread(server::close);
        closer.start();

        Event event;
        while ((event = client.events().poll()) == null
                && !Thread.currentThread().isInterrupted()) {
            client.completions().poll(done -> {
                if (done.ok()) {
                    client.rma().read(peer, region, 0, landing, null);
                }
            });
        }
        assertThat(event).isEqualTo(new Event.Disconnected(peer));
        closer.join();
    }

    @Test
    void anAbortedWriteDoesNotOverwriteALaterOne() {
        Endpoint writer = open("shm");
        Endpoint target = open("shm");
        MemoryRegion region = target.domain().allocate(8, Access.REMOTE_WRITE);
        Peer peer = connect(writer, target);
        writer.rma().write(peer, region.remote(), 0, ByteBuffer.allocate(1), "maps it");
        pollUntil(() -> ended.containsKey("maps it"), writer, target);
        try (MemoryRegion local = writer.domain().allocate(1)) {
            writer.rma()
                    .write(
                            peer,
                            region.remote(),
                            0,
                            local.buffer().put(0, (byte) 1),
                            0,
                            1,
                            0,
                            Options.FENCE,
                            "aborted");
        }
        writer.rma().write(peer, region.remote(), 0, ByteBuffer.wrap(new byte[] {2}), "later");
        writer.flush(peer, "flushed");
        pollUntil(() -> ended.containsKey("flushed"), writer, target);

        assertThat(ended).containsEntry("aborted", Status.REGION_CLOSED).containsEntry("later", Status.OK);
        assertThat(region.buffer().get(0)).isEqualTo((byte) 2);
    }

    @Test
    void roomThatAPollFoundStillEndsTheNextWait() throws InterruptedException {
        Endpoint sender = open("shm");
        Endpoint receiver = open("shm");
        Peer peer = connect(sender, receiver);
        pollUntil(() -> !sender.inject(peer, ByteBuffer.allocate(1)));
        for (int i = 0; i < 1000; i++) {
            receiver.completions().poll(record);
            sender.completions().poll(record);
        }

        assertThat(sender.completions().await(record, FOR_EVER)).isZero();
        assertThat(sender.inject(peer, ByteBuffer.allocate(1))).isTrue();
    }
}
