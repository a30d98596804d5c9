package dev.weft.kit.link;

import dev.weft.Address;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The socket of a DGRAM endpoint whose messages are plain datagrams, with no framing, connection or credit of Weft's. */
public interface DatagramPort extends Listener {
    /** Takes received datagrams. */
    @FunctionalInterface
    interface Reader {
        /**
         * Takes one whole datagram. The buffer is valid only during the call.
         *
         * @param source the sender, in the form that {@link Transport#resolve} gives
         */
        void read(Address source, ByteBuffer buffer, int offset, int length);
    }

    /** Puts datagrams together that leave by one call to the system or the device. It is empty between two passes. */
    interface Burst {
        /** Copies one more datagram, or returns false if that cannot leave with the others. The first always can. */
        boolean add(ByteBuffer buffer, int offset, int length);

        /**
         * Sends the datagrams and forgets them. Returns how many left, from the first: fewer than all if the port is full.
         *
         * @throws IOException if none left. Each is then offered to {@link DatagramPort#send} alone.
         */
        int send(Address destination) throws IOException;
    }

    /** Null if several datagrams at once are no cheaper than each alone. Sends are then never gathered. */
    default @Nullable Burst burst() {
        return null;
    }

    /** Sets what the port runs, from a callback of the {@link Reactor}, when it has input, or room after it was full. */
    void onReady(Runnable callback);

    /**
     * Sends a range of a buffer, which it neither changes nor keeps, as one datagram. Returns false if the port is full.
     *
     * @throws IOException if this datagram cannot be sent; the port stays usable
     */
    boolean send(Address destination, ByteBuffer buffer, int offset, int length) throws IOException;

    /** Hands a bounded number of datagrams to the reader, and returns how many. */
    int poll(Reader reader);

    /** As {@link Link#pollsMemory}. */
    default boolean pollsMemory() {
        return false;
    }

    /** For a port that polls memory or was disarmed: asks for the callback. Returns false if it must be polled again first. */
    default boolean arm() {
        return true;
    }

    /** As {@link Link#disarm}. */
    default void disarm() {}

    /** Starts to receive what is sent to a multicast group. Called only if the offer has that capability. */
    default void join(Address group) throws IOException {
        throw new IOException("this fabric has no multicast");
    }

    /** Stops receiving what is sent to a group. */
    default void leave(Address group) throws IOException {}

    /** The datagrams that are known to have been dropped before {@link #poll} could deliver them. */
    long drops();
}
