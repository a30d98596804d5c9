package dev.weft;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The unit of threading and progress, and the parent of endpoints, queues, counters and regions. Objects of different
 * domains do not mix. A poll or wait on any of a domain's queues or counters moves all of its endpoints along.
 *
 * <p>The methods throw {@link FabricException} when the machine refuses, as for a port in use.
 */
public interface Domain extends AutoCloseable {
    /** The most bytes that a connection request, an acceptance or a rejection can carry. */
    int MAX_CONNECTION_DATA_BYTES = 256;

    /** What its fabric was opened from. */
    Info info();

    /** {@link #MAX_CONNECTION_DATA_BYTES}, or less where the fabric itself carries the data, as on verbs. */
    default int maxConnectionDataBytes() {
        return MAX_CONNECTION_DATA_BYTES;
    }

    /** Opens a completion queue, which any number of endpoints may share. It needs no size, and cannot overrun. */
    CompletionQueue openCompletionQueue();

    /** Opens an event queue, which any number of endpoints may share. */
    EventQueue openEventQueue();

    /** Opens a counter at zero. */
    Counter openCounter();

    /** Opens a receive queue for {@link EndpointOptions#sharing several endpoints}; its receives complete on {@code completions}. */
    SharedReceiveQueue openReceiveQueue(CompletionQueue completions);

    /** Opens an RDM or DGRAM endpoint, which peers can reach at once. */
    Endpoint openEndpoint(EndpointOptions options);

    /** Opens an RDM or DGRAM endpoint with default options. */
    default Endpoint openEndpoint(CompletionQueue completions) {
        return openEndpoint(EndpointOptions.of(completions));
    }

    /** Listens for MSG connections on {@code address}; each arrives on {@code events} as a {@link ConnectionRequest}. */
    PassiveEndpoint listen(EventQueue events, @Nullable Address address);

    /** Listens on the address that the hints bind, or else on one of the provider's choice. */
    default PassiveEndpoint listen(EventQueue events) {
        return listen(events, null);
    }

    /**
     * Opens a MSG endpoint and starts to connect it. Operations may be posted at once. The outcome is an {@link
     * Event.Connected}, an {@link Event.Rejected}, or an {@link Event.PeerFailed} once a refused dial has been retried
     * for {@link Settings#PEER_TIMEOUT}.
     *
     * @param data up to {@link #maxConnectionDataBytes()} for the listener, copied before the call returns
     */
    Endpoint connect(EndpointOptions options, Address listener, ByteBuffer data);

    /** Connects with no connection data. */
    default Endpoint connect(EndpointOptions options, Address listener) {
        return connect(options, listener, ByteBuffer.allocate(0));
    }

    /** Connects with default options and no connection data. */
    default Endpoint connect(CompletionQueue completions, Address listener) {
        return connect(EndpointOptions.of(completions), listener);
    }

    /** Allocates a region of zeros, of any size that the machine can hold. Peers on this host can map it. */
    MemoryRegion allocate(long sizeBytes, RegionOptions options);

    /** Allocates a region with a random key. */
    default MemoryRegion allocate(long sizeBytes, Access... access) {
        return allocate(sizeBytes, RegionOptions.of(access));
    }

    /**
     * Opens the buffer's bytes from position to limit to peers, until the region is closed. Atomics need a direct
     * buffer, and use the byte order that it has now.
     */
    MemoryRegion register(ByteBuffer buffer, RegionOptions options);

    /** Registers a buffer with a random key. */
    default MemoryRegion register(ByteBuffer buffer, Access... access) {
        return register(buffer, RegionOptions.of(access));
    }

    /** Maps the whole of an existing file: for writing if peers may write, and else read-only. Do not shrink it. */
    MemoryRegion map(Path file, RegionOptions options);

    /** Maps a file with a random key. */
    default MemoryRegion map(Path file, Access... access) {
        return map(file, RegionOptions.of(access));
    }

    /** Closes all that was opened from it, endpoints first, as {@link Endpoint#close()} describes. */
    @Override
    void close();
}
