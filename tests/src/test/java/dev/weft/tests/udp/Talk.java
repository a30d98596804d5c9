package dev.weft.tests.udp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Endpoint;
import dev.weft.Peer;
import dev.weft.Status;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One operation at a time on an endpoint, each awaited. */
final class Talk {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    record Outcome(Status status, Peer peer, String text, String cause) {}

    private Talk() {}

    static Outcome send(Endpoint endpoint, Peer peer, String text) throws InterruptedException {
        assertThat(endpoint.send(peer, UTF_8.encode(text), null)).isTrue();
        return await(endpoint, ByteBuffer.allocate(1 << 16));
    }

    static Outcome receive(Endpoint endpoint) throws InterruptedException {
        ByteBuffer into = ByteBuffer.allocate(1 << 16);
        assertThat(endpoint.receive(into, null)).isTrue();
        return await(endpoint, into);
    }

    private static Outcome await(Endpoint endpoint, ByteBuffer into) throws InterruptedException {
        List<Outcome> outcomes = new ArrayList<>();
        endpoint.completions()
                .await(
                        done -> outcomes.add(new Outcome(
                                done.status(),
                                done.peer(),
                                UTF_8.decode(into.slice(0, done.length())).toString(),
                                String.valueOf(done.cause()))),
                        PATIENCE);
        assertThat(outcomes).hasSize(1);
        return outcomes.get(0);
    }
}
