package dev.weft.udp.socket;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** Input and output on a bound UDP socket, which it does not own. It never blocks. Its buffers are little-endian. */
public interface PacketSocket {
    /** The most bytes in one send: what one IPv4 datagram can carry. */
    int MAX_SEND_BYTES = 65_507;

    /** The most datagrams in one send: what every Linux with segmentation offload takes. */
    int MAX_SEGMENTS = 64;

    /** The way to one destination. */
    @FunctionalInterface
    interface Route {
        /**
         * Sends the start of {@link #sendBuffer()}, cut into datagrams of {@code segmentBytes}; the last may be shorter.
         * Returns how many left, from the first: fewer than all if the socket is full.
         */
        int send(int length, int segmentBytes) throws IOException;
    }

    /** Takes received datagrams. */
    @FunctionalInterface
    interface Receiver {
        /** Takes one datagram. The buffer is valid only during the call, which may send but not receive. */
        void receive(ByteBuffer buffer, int offset, int length);
    }

    /** Where datagrams are put together. */
    ByteBuffer sendBuffer();

    /** Prepares a destination, so that sending to it allocates nothing. */
    Route routeTo(InetSocketAddress destination);

    /** Hands a bounded number of datagrams to the receiver, and returns how many. */
    int receive(Receiver receiver);

    /** The sender of the datagram that the receiver is being handed. */
    InetSocketAddress source();

    /** Has datagrams that are too large for their path dropped rather than fragmented. Returns false if it cannot. */
    boolean forbidFragments() throws IOException;

    /** The datagrams that the kernel is known to have dropped at this socket. */
    long drops();
}
