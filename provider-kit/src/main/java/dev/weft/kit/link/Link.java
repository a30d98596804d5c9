package dev.weft.kit.link;

import dev.weft.Address;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Carries frames to one peer, reliably and in order, written and read in place. Its buffers are little-endian.
 *
 * <p>A link that keeps frames whole delivers each as it was committed. A byte stream may cut them anywhere, since the
 * engine's frames say where they end; {@link StreamLinks} makes such links from socket channels.
 *
 * <p>Writing never throws. A broken link is just full, and {@link #poll} throws once it has delivered all that arrived.
 */
public interface Link extends AutoCloseable {
    /** What {@link #claim} returns when there is no room. */
    int FULL = -1;

    /** The least that {@link #maxFrameBytes()} may be. */
    int MIN_FRAME_BYTES = 1024;

    /** Takes the bytes that a link has received. */
    @FunctionalInterface
    interface Reader {
        /**
         * Returns how many of the bytes it took. The link offers the rest again, with whatever has followed them if it
         * is a stream, at a later poll. The buffer is valid only during the call.
         */
        int read(ByteBuffer buffer, int offset, int length) throws IOException;

        /**
         * A quicker way to offer frames of one length that lie evenly spaced in a buffer. Returns how many of the first it
         * took. It takes them whole, and may take none: the link then offers the first to {@link #read}.
         */
        default int readAlike(ByteBuffer buffer, int offset, int length, int strideBytes, int count) {
            return 0;
        }
    }

    /** Sets what the link runs, from a callback of the {@link Reactor}, when it may have input, room or an end. */
    void onReady(Runnable callback);

    /** Moves the connection's own set-up along, and returns whether frames can flow. */
    boolean finishConnect() throws IOException;

    /** Tells that set-up has admitted the peer. Until then it is a stranger, and should be able to claim little memory. */
    default void admit() {}

    /** The most that can be claimed at once. */
    int maxFrameBytes();

    /** Finds room for a frame of up to this size: its offset in {@link #sendBuffer()}, or {@link #FULL}. */
    int claim(int bytes);

    /** The buffer of the latest claim. */
    ByteBuffer sendBuffer();

    /** Sends the first {@code bytes}, at least 1, of the latest claim. The link may hold them until {@link #flush}. */
    void commit(int bytes);

    /** Writes out what was committed. Returns whether the link now holds nothing back. */
    boolean flush();

    /**
     * Hands a bounded amount of input to the reader, and stops when the reader leaves some. Returns 0 if there was none.
     *
     * @throws EOFException when the peer has closed and no more can be delivered
     */
    int poll(Reader reader) throws IOException;

    /**
     * Asks for the callback: on input if {@code wantInput}, on room if a claim or flush has failed, and at the link's
     * end. Returns false if there is something to do already. The request lasts until the next poll, at least.
     */
    boolean arm(boolean wantInput);

    /** Tells that the link is polled on every pass until it is armed again, so that the kernel need not report its input. */
    default void disarm() {}

    /**
     * Whether a poll only reads memory. Such a link is polled for as long as it is busy, and armed when it goes quiet.
     * Any other must run its callback whether armed or not, unless it was last armed without {@code wantInput} or
     * {@link #disarm disarmed}.
     */
    default boolean pollsMemory() {
        return false;
    }

    /** Whether flushed frames reach the peer even if the link is closed at once. */
    default boolean outlivesClose() {
        return false;
    }

    /** Whether commits wait for a flush, so that the engine gathers those that follow each other. */
    default boolean gathers() {
        return !pollsMemory();
    }

    /** Whether the link can tell that its peer has died. If not, the engine asks every peer for heartbeats. */
    default boolean seesPeerDeath() {
        return true;
    }

    /** Whether the peer gives the link up when this end is not polled for the peer timeout, whatever its progress. */
    default boolean expiresUnpolled() {
        return !seesPeerDeath();
    }

    /**
     * Whether the peer's host has stopped acknowledging what is sent. It is asked a few times in each peer timeout, while
     * a peer that owes no heartbeats is silent, and true for all of that time ends the link.
     */
    default boolean isUnanswered() {
        return false;
    }

    /** Moves large payloads without the link's own buffers, or null if it cannot. */
    default @Nullable BulkPath bulkPath() {
        return null;
    }

    /** Moves bytes straight between the two ends' memory, or null if it cannot. */
    default @Nullable Rdma rdma() {
        return null;
    }

    /** The files that both ends can map, or null if they share no memory. */
    default @Nullable SharedFiles sharedFiles() {
        return null;
    }

    /** The address by which the peer is known, given the one that it claims. It may be asked after the close. */
    default Address peerAddress(Address claimed) {
        return claimed;
    }

    /** The two ends of a connected TCP link, whose peer may be libfabric; null for any other link. */
    default @Nullable TcpEnds tcpEnds() {
        return null;
    }

    /** What it has carried so far, for statistics. Count for each batch or system call, or read positions that exist. */
    default Counts counts() {
        return new Counts(0, 0, 0);
    }

    /** Tells the peer that nothing more will be sent, if the link has a way to. */
    default void shutdownOutput() {}

    /** Frees the link. The callback is not run again. */
    @Override
    void close();

    /** Closes a link whose peer has failed. Override it if {@link #close} waits for the peer. */
    default void abort() {
        close();
    }

    /** A byte stream's way to move a payload straight from or to a user's direct buffer. It keeps no buffer. */
    interface BulkPath {
        /** Sends what it can of the range, after all that was committed. Returns how much; 0 counts as a failed claim. */
        int send(ByteBuffer buffer, int offset, int length);

        /** Receives the stream's next bytes into the range. Returns how many, or -1 if they must come by {@link Link#poll}. */
        int receive(ByteBuffer buffer, int offset, int length);
    }

    /**
     * What a link has carried.
     *
     * @param bytesSent the bytes that it has sent, each once
     * @param bytesReceived the bytes that it has received
     * @param retransmits the packets that it has sent again
     */
    record Counts(long bytesSent, long bytesReceived, long retransmits) {}

    /**
     * The addresses of a TCP connection.
     *
     * @param local this end
     * @param remote the other end
     */
    record TcpEnds(InetSocketAddress local, InetSocketAddress remote) {}
}
