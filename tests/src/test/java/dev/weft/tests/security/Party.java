package dev.weft.tests.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.Endpoint;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Status;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** An RDM endpoint with automatic progress, and calls that wait. */
final class Party implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    record Outcome(Status status, String cause, int length, Peer peer) {}

    final Endpoint endpoint;

    Party(Hints hints) {
        endpoint = Fabrics.open(hints);
    }

    Address address() {
        return endpoint.address();
    }

    /** Posts an operation with the context that it is given, and waits for its end. */
    Outcome await(Predicate<Object> post) throws InterruptedException {
        CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        assertThat(post.test(outcome)).isTrue();
        long startNs = System.nanoTime();
        while (!outcome.isDone()) {
            assertThat(Duration.ofNanos(System.nanoTime() - startNs)).isLessThan(PATIENCE);
            endpoint.completions()
                    .await(
                            done -> {
                                assertThat(done.context()).isSameAs(outcome);
                                String cause = done.ok() ? "" : done.cause().getMessage();
                                outcome.complete(new Outcome(done.status(), cause, done.length(), done.peer()));
                            },
                            PATIENCE);
        }
        return outcome.join();
    }

    /** Ends once the peer's endpoint has the text. */
    Outcome send(Peer peer, String text) throws InterruptedException {
        ByteBuffer bytes = UTF_8.encode(text);
        return await(context -> endpoint.send(peer, bytes, 0, bytes.limit(), 0, Options.TRANSMIT_COMPLETE, context));
    }

    Outcome send(Address to, String text) throws InterruptedException {
        return send(endpoint.peers().insert(to), text);
    }

    /** The next message must be this one. Returns its sender. */
    Peer expect(String text) throws InterruptedException {
        ByteBuffer into = ByteBuffer.allocate(text.length() + 100);
        Outcome outcome = await(context -> endpoint.receive(into, context));
        assertThat(UTF_8.decode(into.limit(outcome.length())).toString()).isEqualTo(text);
        return outcome.peer();
    }

    /** Sends a message to the other by this address. It must be the next that the other receives. */
    Peer reach(Party other, Address address) throws InterruptedException {
        String text = "from " + address();
        Outcome sent = send(address, text);
        assertThat(sent.status()).as(sent.cause()).isEqualTo(Status.OK);
        return other.expect(text);
    }

    Peer reach(Party other) throws InterruptedException {
        return reach(other, other.address());
    }

    /** Why a message to this address fails. */
    String failureToward(Address address) throws InterruptedException {
        Outcome sent = send(address, "must not arrive");
        assertThat(sent.status()).isIn(Status.REJECTED, Status.UNREACHABLE);
        return sent.cause();
    }

    @Override
    public void close() {
        endpoint.close();
    }
}
