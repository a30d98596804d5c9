package dev.weft.cli.bench;

import static java.util.Objects.requireNonNull;

import dev.weft.Completion;
import dev.weft.CompletionQueue;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.Fabric;
import dev.weft.Peer;
import dev.weft.Settings;
import dev.weft.cli.ToolException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Further peers of an RDM endpoint, the hub, in a domain of their own in the hub's process. */
public final class Crowd implements AutoCloseable {
    private static final long TAG = -1;

    private final Endpoint hub;
    private final Fabric fabric;
    private final CompletionQueue completions;
    private final List<Peer> hubAsSeenByEach;
    private final ByteBuffer out = ByteBuffer.allocateDirect(Long.BYTES);
    private final ByteBuffer in = ByteBuffer.allocateDirect(Long.BYTES);

    /** Opens the endpoints, and connects none. */
    public Crowd(Endpoint hub, int count) {
        this.hub = hub;
        fabric = hub.domain().info().openFabric();
        Domain domain = fabric.openDomain();
        completions = domain.openCompletionQueue();
        hubAsSeenByEach = Stream.generate(
                        () -> domain.openEndpoint(completions).peers().insert(hub.address()))
                .limit(count)
                .toList();
    }

    /** Each sends the hub one message. Nothing else may complete on the hub meanwhile. */
    public void greet() {
        for (Peer peer : hubAsSeenByEach) {
            if (!hub.tagged().receive(in, TAG, null)
                    || !peer.endpoint().tagged().send(peer, out, TAG, null)) {
                throw new ToolException("an endpoint has no room for one message");
            }
            for (int pending = 2; pending > 0; ) {
                pending -= completions.poll(Crowd::check) + hub.completions().poll(Crowd::check);
            }
        }
    }

    /** Fails unless all are still connected. */
    public void checkConnected() {
        completions.poll(Crowd::check);
        if (hubAsSeenByEach.stream().anyMatch(peer -> peer.route().isEmpty())) {
            throw new ToolException("idle peers were dropped during the run: raise " + Settings.PEER_TIMEOUT);
        }
    }

    private static void check(Completion completion) {
        if (!completion.ok()) {
            throw requireNonNull(completion.cause());
        }
    }

    /** The hub must make progress to answer their goodbyes. */
    @Override
    public void close() {
        CompletableFuture<Void> closed = CompletableFuture.runAsync(fabric::close);
        while (!closed.isDone()) {
            hub.events().poll();
        }
        closed.join();
    }
}
