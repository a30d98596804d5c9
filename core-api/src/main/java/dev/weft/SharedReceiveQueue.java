package dev.weft;

/** Receives that match the messages of several endpoints. {@link Peer#endpoint()} tells which one a message came by. */
public interface SharedReceiveQueue extends Receiver, AutoCloseable {
    /** Tagged receives. */
    TaggedReceiver tagged();

    /** Closes the endpoints that share it, and cancels its receives. */
    @Override
    void close();
}
