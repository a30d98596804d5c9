package dev.weft;

import java.nio.ByteBuffer;

/**
 * A client's request for a MSG connection. Answer it once, within {@link Settings#PEER_TIMEOUT}. It has its domain's
 * threading.
 */
public non-sealed interface ConnectionRequest extends Event {
    /** The listener that it came to. */
    PassiveEndpoint listener();

    /** Where it came from. */
    Address source();

    /** The client's connection data, read-only. */
    ByteBuffer data();

    /**
     * Accepts, and opens the endpoint in the listener's domain. If the client has gone, the endpoint gets an {@link
     * Event.PeerFailed}.
     *
     * @param data up to {@link Domain#MAX_CONNECTION_DATA_BYTES} for the client, copied before the call returns
     */
    Endpoint accept(EndpointOptions options, ByteBuffer data);

    /** Accepts with no connection data. */
    default Endpoint accept(EndpointOptions options) {
        return accept(options, ByteBuffer.allocate(0));
    }

    /** Accepts with default options and no connection data. */
    default Endpoint accept(CompletionQueue completions) {
        return accept(EndpointOptions.of(completions));
    }

    /** Rejects, with up to {@link Domain#MAX_CONNECTION_DATA_BYTES} for the client. */
    void reject(ByteBuffer data);

    /** Rejects with no connection data. */
    default void reject() {
        reject(ByteBuffer.allocate(0));
    }
}
