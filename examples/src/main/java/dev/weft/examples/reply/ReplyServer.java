package dev.weft.examples.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.EndpointType;
import dev.weft.Envelope;
import dev.weft.Hints;
import dev.weft.TaggedReceiver;
import dev.weft.futures.FutureEndpoint;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Answers each text with the same in upper case. A reply has its request's tag, so a client may have many open. */
public final class ReplyServer {
    static final Hints HINTS = Hints.of(EndpointType.RDM).require(Capability.TAGGED);
    static final int MAX_REQUEST_BYTES = 4096;

    /** A character's upper case is at most three times as long. */
    static final int MAX_REPLY_BYTES = 3 * MAX_REQUEST_BYTES;

    private static final int REQUESTS_AT_ONCE = 16;

    private final FutureEndpoint endpoint;

    private ReplyServer(FutureEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Serves at the given address until it is stopped. */
    public static void main(String[] args) throws InterruptedException {
        if (args.length != 1) {
            System.err.println("usage: ReplyServer ADDRESS");
            System.exit(2);
        }
        try (FutureEndpoint endpoint = FutureEndpoint.open(HINTS.bind(Address.parse(args[0])))) {
            ReplyServer server = new ReplyServer(endpoint);
            for (int i = 0; i < REQUESTS_AT_ONCE; i++) {
                server.serve(ByteBuffer.allocate(MAX_REQUEST_BYTES));
            }
            System.out.println(endpoint.address());
            new CountDownLatch(1).await();
        }
    }

    /** A failure concerns one client, so the server goes on. Once the endpoint is closed, the receive throws. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void serve(ByteBuffer inbox) {
        endpoint.receive(null, inbox, 0, TaggedReceiver.ANY_TAG)
                .thenCompose(request -> answer(request, inbox))
                .whenCompleteAsync((_, failure) -> serve(inbox));
    }

    private CompletableFuture<Void> answer(Envelope request, ByteBuffer inbox) {
        String text = UTF_8.decode(inbox.slice(0, request.length())).toString();
        return endpoint.withTimeout(Duration.ofSeconds(5))
                .send(request.peer(), UTF_8.encode(text.toUpperCase(Locale.ROOT)), request.tag());
    }
}
