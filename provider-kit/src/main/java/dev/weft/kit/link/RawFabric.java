package dev.weft.kit.link;

import dev.weft.Address;
import dev.weft.Settings;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the connections of MSG endpoints whose operations are the fabric's own, with no framing of Weft's. */
public interface RawFabric {
    /** The most that a request or an answer carries. */
    int maxConnectionDataBytes();

    /** The most receives that a connection holds. */
    int maxReceives(Settings settings);

    /** Whether a message that finds no receive breaks the connection, rather than waits. */
    boolean needsReceivesFirst();

    /**
     * Starts to listen, and hands over each request, not yet open, from a callback of the {@link Reactor}.
     *
     * @param address the address to bind, or null for any free one
     */
    Listener listenRaw(@Nullable Address address, Consumer<RawConnection.Request> requests) throws IOException;

    /** A connection that dials once it is opened. */
    RawConnection connectionTo(Address remote);
}
