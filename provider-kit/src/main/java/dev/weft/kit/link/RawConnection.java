package dev.weft.kit.link;

import dev.weft.Address;
import dev.weft.Settings;
import dev.weft.Status;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A connection of a {@link RawFabric}. It has two queues, and each ends its work in order. It may gather work until the
 * end of the reactor's pass.
 */
public interface RawConnection extends AutoCloseable {
    /** A client's request. Opening it accepts. */
    interface Request extends RawConnection {
        /** The client. */
        Address source();

        /** The client's connection data. */
        ByteBuffer data();

        /** Rejects and closes. */
        void reject(ByteBuffer data);
    }

    /** Hears from a connection during {@link #open} and {@link #poll}, and from the {@link Reactor}. It may close it. */
    interface Owner {
        /** Receives can be posted from now on. Those of this call are in place before the peer can send. */
        void prepared();

        /** Sends can be posted from now on. */
        void connected(ByteBuffer data);

        /** The listener's program said no. */
        void rejected(ByteBuffer data);

        /** The dial found nobody, and another may. */
        void refused(String reason);

        /** The peer has closed, and all that it sent has been handed over. */
        void disconnected();

        /** The connection is broken. */
        void failed(String reason);

        /** The oldest receive, or the oldest of the other operations, broke the connection. */
        void faulted(boolean isReceive, Status status, String reason);

        /** There may be something to poll. */
        void ready();

        /** The oldest posted operation is done. What it fetched is in the buffer, or with null, in place. */
        void done(@Nullable ByteBuffer fetched, int offset);

        /** A message has filled the oldest receive. It is in the buffer, or with null, in place. */
        void received(@Nullable ByteBuffer message, int offset, int length, boolean hasData, long data);

        /** A write that carries data has used the oldest receive up. */
        void written(int length, long data);
    }

    /** Dials or accepts. A failure goes to the owner. */
    void open(Owner owner, Settings settings, ByteBuffer data);

    /**
     * Starts a send, read, write, atomic or flush. Returns false if it has to wait for earlier ones.
     *
     * @throws IOException if this one cannot be done; the connection stays usable
     */
    boolean post(RawWork work) throws IOException;

    /**
     * Adds a receive. Returns true if its message lands in place, and false if in a buffer of the connection's.
     *
     * @throws IOException if there is no memory for it; the connection stays usable
     */
    boolean expect(RawWork receive) throws IOException;

    /** Tells the owner of a bounded amount of finished work, and returns how much. */
    int poll();

    /** Asks for {@link Owner#ready}. Returns false if it must be polled again first. */
    boolean arm();

    /** Frees it. Afterwards the fabric touches no buffer, and the owner hears nothing. */
    @Override
    void close();
}
