package dev.weft.examples.store;

import static java.util.Objects.requireNonNull;

import dev.weft.Access;
import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.Completion;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.MemoryRegion;
import dev.weft.Status;
import dev.weft.TaggedReceiver;
import java.nio.ByteBuffer;
import java.time.Duration;

/** Holds the table and applies puts. It has no code for gets: clients read the table themselves. */
public final class StoreServer {
    /** The tag of a request for the table's handle. */
    static final long OPEN = 1;

    /** The tag of a put, whose message is a {@link Slot}. The answer is one byte, 1 if it was stored. */
    static final long PUT = 2;

    static final int SLOTS = 1024;
    static final Hints HINTS = Hints.of(EndpointType.RDM).require(Capability.TAGGED, Capability.RMA);

    private final Endpoint endpoint;
    private final MemoryRegion table;
    private final ByteBuffer request = ByteBuffer.allocate(Slot.BYTES);
    private boolean closed;

    private StoreServer(Endpoint endpoint) {
        this.endpoint = endpoint;
        table = endpoint.domain().allocate((long) SLOTS * Slot.BYTES, Access.REMOTE_READ);
    }

    /** Serves at the given address until it is stopped. */
    public static void main(String[] args) throws InterruptedException {
        if (args.length != 1) {
            System.err.println("usage: StoreServer ADDRESS");
            System.exit(2);
        }
        try (Endpoint endpoint = Fabrics.open(HINTS.bind(Address.parse(args[0])))) {
            StoreServer server = new StoreServer(endpoint);
            server.awaitRequest();
            System.out.println(endpoint.address());
            while (!server.closed) {
                endpoint.completions().await(server::serve, Duration.ofDays(1));
            }
        }
    }

    private void awaitRequest() {
        endpoint.tagged().receive(null, request.clear(), 0, TaggedReceiver.ANY_TAG, null);
    }

    private void serve(Completion received) {
        if (received.status() == Status.CANCELLED) {
            closed = true; // The JVM is exiting, and has closed the endpoint.
            return;
        }
        if (received.ok()) {
            request.limit(received.length());
            byte[] answer = received.tag() == OPEN ? table.remote().toBytes() : new byte[] {(byte) (put() ? 1 : 0)};
            // An inject needs no waiting. It finds no room only toward a client that leaves its answers unread.
            endpoint.inject(requireNonNull(received.peer()), ByteBuffer.wrap(answer));
        }
        awaitRequest();
    }

    private boolean put() {
        Slot entry = Slot.decode(request);
        for (int attempt = 0; entry != null && attempt < SLOTS; attempt++) {
            ByteBuffer place = table.buffer(Slot.offset(entry.key(), attempt, table.sizeBytes()), Slot.BYTES);
            Slot present = Slot.decode(place);
            if (present == null || present.key().equals(entry.key())) {
                place.put(request);
                return true;
            }
        }
        return false;
    }
}
