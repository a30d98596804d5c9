package dev.weft.examples.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Address;
import dev.weft.Peer;
import dev.weft.futures.FutureEndpoint;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;

/** Asks a {@link ReplyServer}. Thread-safe. */
public final class ReplyClient {
    private final FutureEndpoint endpoint;
    private final Peer server;
    private final AtomicLong tags = new AtomicLong();

    ReplyClient(FutureEndpoint endpoint, Address server) {
        this.endpoint = endpoint.withTimeout(Duration.ofSeconds(60));
        this.server = endpoint.peer(server);
    }

    /** Sends all texts at once, and prints the replies in order. */
    public static void main(String[] args) {
        if (args.length < 2) {
            System.err.println("usage: ReplyClient ADDRESS TEXT...");
            System.exit(2);
        }
        Address server = Address.parse(args[0]);
        try (FutureEndpoint endpoint = FutureEndpoint.open(ReplyServer.HINTS.to(server))) {
            ReplyClient client = new ReplyClient(endpoint, server);
            List<CompletableFuture<String>> replies =
                    Arrays.stream(args).skip(1).map(client::ask).toList();
            replies.forEach(reply -> System.out.println(reply.join()));
        } catch (CompletionException e) {
            System.err.println("no reply: " + e.getCause());
            System.exit(1);
        }
    }

    CompletableFuture<String> ask(String text) {
        ByteBuffer request = UTF_8.encode(text);
        if (request.remaining() > ReplyServer.MAX_REQUEST_BYTES) {
            throw new IllegalArgumentException("a request has at most " + ReplyServer.MAX_REQUEST_BYTES + " bytes");
        }
        long tag = tags.incrementAndGet();
        ByteBuffer inbox = ByteBuffer.allocate(ReplyServer.MAX_REPLY_BYTES);
        return endpoint.receive(server, inbox, tag, 0)
                .thenCombine(
                        endpoint.send(server, request, tag),
                        (reply, sent) ->
                                UTF_8.decode(inbox.limit(reply.length())).toString());
    }
}
