package dev.weft.cli.bench;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.ConnectionRequest;
import dev.weft.Counter;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.EndpointType;
import dev.weft.EventQueue;
import dev.weft.Fabric;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Operation;
import dev.weft.Peer;
import dev.weft.cli.Control;
import dev.weft.cli.Conversation;
import dev.weft.cli.Offers;
import dev.weft.cli.ToolException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One side's endpoint, connected to the other's, with all that the variant puts around it. */
final class Venue implements AutoCloseable {
    /** Enough for the JIT compiler to have a provider in its profiles. */
    private static final int MESSAGES_BESIDE = 50_000;

    private final Variant variant;
    private final Control control;
    private final boolean serves;
    private final Fabric fabric;
    private @Nullable Crowd idle;

    private Venue(Info info, Variant variant, Control control, boolean serves) {
        this.variant = variant;
        this.control = control;
        this.serves = serves;
        fabric = info.openFabric();
    }

    /** Opens an endpoint, meets the other side's, and does the work: a server on the first CPU, a client on the second. */
    static void hold(
            Info info, Variant variant, Control control, boolean serves, Consumer<String> notes, Consumer<Side> work) {
        try (Venue venue = new Venue(info, variant, control, serves)) {
            try {
                venue.run(notes, work);
            } catch (RuntimeException e) {
                // Before the endpoint closes, or the peer would see only that.
                control.sendFailure(e);
                throw e;
            }
        }
    }

    private void run(Consumer<String> notes, Consumer<Side> work) {
        variant.beside.forEach(this::exercise);
        Domain domain = fabric.openDomain();
        Counter counter = domain.openCounter();
        EndpointOptions options = EndpointOptions.of(domain.openCompletionQueue());
        if (variant.waiting() == Waiting.COUNTER) {
            options = options.count(counter, Operation.SEND, Operation.WRITE, Operation.READ);
        }
        Peer peer =
                variant.type() == EndpointType.MSG ? connect(domain, options) : insert(domain.openEndpoint(options));
        postUnmatched(peer.endpoint());
        try (Side side = new Side(conversations(peer, counter), new Buffers(variant.memory(), domain))) {
            if (variant.threads == 1) {
                Pin.run(serves ? 0 : 1, 2, notes, () -> work.accept(side));
            } else {
                work.accept(side);
            }
        }
        peer.endpoint().flush();
        if (idle != null) {
            idle.checkConnected();
        }
    }

    private void exercise(String provider) {
        Hints hints =
                variant.inMode(Hints.of(EndpointType.RDM)).provider(provider).require(Capability.TAGGED);
        try (Fabric other = Offers.nearest(Offers.matching(hints), InetAddress.getLoopbackAddress())
                .openFabric()) {
            Domain domain = other.openDomain();
            try (Crowd crowd = new Crowd(domain.openEndpoint(domain.openCompletionQueue()), 1)) {
                for (int i = 0; i < MESSAGES_BESIDE; i++) {
                    crowd.greet();
                }
            }
        }
    }

    private Peer insert(Endpoint endpoint) {
        if (variant.idle > 0) {
            idle = new Crowd(endpoint, variant.idle);
            idle.greet();
        }
        control.sendText(endpoint.address().toString());
        return endpoint.peers().insert(theirAddress());
    }

    private Peer connect(Domain domain, EndpointOptions options) {
        if (!serves) {
            return domain.connect(options, theirAddress()).peer();
        }
        EventQueue events = domain.openEventQueue();
        control.sendText(domain.listen(events).address().toString());
        try {
            if (events.await(control.timeout()) instanceof ConnectionRequest request) {
                return request.accept(options).peer();
            }
        } catch (InterruptedException e) {
            throw new ToolException("interrupted", e);
        }
        throw control.silent("its connection");
    }

    private Address theirAddress() {
        return Address.parse(control.takeText("its address"));
    }

    private void postUnmatched(Endpoint endpoint) {
        ByteBuffer unused = ByteBuffer.allocateDirect(Long.BYTES);
        for (int i = 0; i < variant.posted; i++) {
            if (!endpoint.tagged().receive(unused, Long.MIN_VALUE + i, null)) {
                throw new ToolException("the endpoint holds only " + i + " receives");
            }
        }
    }

    private List<Conversation> conversations(Peer peer, Counter counter) {
        if (variant.threads > 1) {
            return IntStream.range(0, variant.threads)
                    .mapToObj(lane -> Conversations.shared(peer, control, lane))
                    .toList();
        }
        boolean tagged = variant.tagged();
        return List.of(
                switch (variant.waiting()) {
                    case POLL -> new Conversation(peer, tagged, control);
                    case BLOCK -> Conversations.blocking(peer, tagged, control);
                    case COUNTER -> Conversations.counting(peer, tagged, control, counter);
                    case FUTURES -> Conversations.withFutures(peer, tagged, control);
                    case CALLS -> Conversations.withCalls(peer, tagged, control);
                });
    }

    @Override
    public void close() {
        try (fabric) {
            if (idle != null) {
                idle.close();
            }
        }
    }
}
