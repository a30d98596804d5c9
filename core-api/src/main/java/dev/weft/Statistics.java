package dev.weft;

import java.util.List;
import java.util.Optional;

/**
 * An endpoint at one moment: what it has done since it was opened, and what it holds. With a {@link SharedReceiveQueue},
 * what concerns receives and unexpected messages is that of the whole queue.
 *
 * @param traffic the sum over all peers that it has ever had
 * @param reads the remote reads that it has accepted
 * @param writes the remote writes that it has accepted
 * @param atomics the atomic operations that it has accepted
 * @param failures the operations that ended with a status other than {@link Status#OK} or {@link Status#CANCELLED}
 * @param timesFull the posts that returned false
 * @param drops the messages toward it that are known to have been dropped; only a DGRAM endpoint drops any
 * @param unexpectedMessages the messages that it holds now, for want of a receive
 * @param unexpectedBytes their payload, less what waits with the senders
 * @param peers those that are inserted, and those that are connected or being dialled
 */
public record Statistics(
        Traffic traffic,
        long reads,
        long writes,
        long atomics,
        long failures,
        long timesFull,
        long drops,
        long unexpectedMessages,
        long unexpectedBytes,
        List<OfPeer> peers) {

    /** Copies the list. */
    public Statistics {
        peers = List.copyOf(peers);
    }

    /**
     * What has passed between an endpoint and peers. The bytes are those of its links: with Weft's headers, padding,
     * set-up and TLS, but without what is sent again, or is read and written in a mapped region.
     *
     * @param messagesSent the messages that have begun to leave, injects too
     * @param messagesReceived the messages that have begun to arrive, matched or not
     * @param bytesSent the bytes that were handed to the fabric
     * @param bytesReceived the bytes that were taken from it
     * @param retransmits the packets that Weft sent again; a kernel's or a card's are not seen
     */
    public record Traffic(
            long messagesSent, long messagesReceived, long bytesSent, long bytesReceived, long retransmits) {
        /** All zeros. */
        public static final Traffic NONE = new Traffic(0, 0, 0, 0, 0);

        /** The sum of the two. */
        public Traffic plus(Traffic other) {
            return new Traffic(
                    messagesSent + other.messagesSent,
                    messagesReceived + other.messagesReceived,
                    bytesSent + other.bytesSent,
                    bytesReceived + other.bytesReceived,
                    retransmits + other.retransmits);
        }
    }

    /**
     * One peer.
     *
     * @param address its {@link Peer#address()}
     * @param state how its connection stands
     * @param route its {@link Peer#route()}
     * @param traffic the sum over all its connections; plain datagrams have none, and count only for the endpoint
     */
    public record OfPeer(Address address, State state, Optional<String> route, Traffic traffic) {}

    /** How the connection to a peer stands. The next operation toward an RDM peer that has none dials. */
    public enum State {
        /** There has been none. */
        UNCONNECTED,
        /** It is being dialled. */
        CONNECTING,
        /** It is up. */
        CONNECTED,
        /** One of the two ends closed it. */
        CLOSED,
        /** It broke, was refused or could not be made. */
        FAILED
    }
}
