package dev.weft;

import java.nio.ByteBuffer;

/** Something that happened to a connection, read from an {@link EventQueue}. Events may be kept. */
public sealed interface Event
        permits ConnectionRequest,
                Event.Connected,
                Event.Rejected,
                Event.Disconnected,
                Event.PeerFailed,
                Event.Expired,
                Event.InjectFailed {

    /**
     * A MSG endpoint is connected. Both ends get one.
     *
     * @param endpoint the local endpoint
     * @param data what the listener accepted with, read-only; empty on the listener's side
     */
    record Connected(Endpoint endpoint, ByteBuffer data) implements Event {}

    /**
     * The listener rejected a MSG endpoint's request.
     *
     * @param endpoint the local endpoint
     * @param data what the listener rejected with, read-only
     */
    record Rejected(Endpoint endpoint, ByteBuffer data) implements Event {}

    /**
     * A peer shut down in good order, after all that it had sent arrived.
     *
     * @param peer who closed
     */
    record Disconnected(Peer peer) implements Event {}

    /**
     * A peer died or could not be reached. Its operations have failed, and injects toward it may be lost.
     *
     * @param peer who failed
     * @param cause what happened
     */
    record PeerFailed(Peer peer, FabricException cause) implements Event {}

    /**
     * This process made no progress for longer than the peer timeout, and found a connection gone. Its operations have
     * failed, and injects may be lost. The peer is not known to be at fault: the next operation dials it anew.
     *
     * @param peer the other end
     * @param cause what happened, with the length of the pause
     */
    record Expired(Peer peer, FabricException cause) implements Event {}

    /**
     * An injected write or atomic, which has no completion, was refused.
     *
     * @param peer its target
     * @param status why
     */
    record InjectFailed(Peer peer, Status status) implements Event {}
}
