package dev.weft.kit.link;

import dev.weft.Address;
import dev.weft.FabricException;
import dev.weft.Settings;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Listens and dials for one domain. */
public interface Transport extends AutoCloseable {
    /**
     * The one form of an address by which its peer is known, with any name looked up. Unlike the other methods it is
     * called from any thread, without the lock, and may block.
     *
     * @throws IllegalArgumentException if no endpoint can have this address
     */
    default Address resolve(Address address) {
        return address;
    }

    /**
     * Starts to listen, and hands each new link to {@code accepted} from a callback of the {@link Reactor}.
     *
     * @param address the address to bind, or null for any free one
     */
    Listener listen(@Nullable Address address, Settings settings, Consumer<Link> accepted) throws IOException;

    /**
     * Starts to connect. The engine retries after an {@link IOException}, and gives up at a {@link FabricException}.
     *
     * @param local the {@link Listener#boundAddress() bound address} of the dialling endpoint, if it has one
     */
    Link dial(Address remote, @Nullable Address local, Settings settings) throws IOException;

    /**
     * Opens the socket of a DGRAM endpoint, if its messages are plain datagrams. With null, they go over links.
     *
     * @param address the address to bind, or null for any free one
     */
    default @Nullable DatagramPort openDatagramPort(@Nullable Address address, Settings settings) throws IOException {
        return null;
    }

    /** What carries this domain's MSG endpoints if their operations are the fabric's own. With null, links do. */
    default @Nullable RawFabric raw() {
        return null;
    }

    /** Where regions are allocated so that this transport's peers can map them, or null if they cannot. */
    default @Nullable SharedFiles sharedFiles() {
        return null;
    }

    /**
     * Learns of a region that is opening.
     *
     * @throws IOException to refuse it
     */
    default Pin pin(RegionMemory memory) throws IOException {
        return Pin.NONE;
    }

    /** Called after its links and listeners are closed. */
    @Override
    default void close() {}
}
