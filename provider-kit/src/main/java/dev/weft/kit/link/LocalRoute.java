package dev.weft.kit.link;

import dev.weft.Settings;
import java.util.List;

/**
 * A service by which a provider carries other providers' traffic between peers on one host. Found by {@link
 * java.util.ServiceLoader}, and used while the hints allow its provider.
 */
public interface LocalRoute {
    /** The name of the provider that it belongs to, then any aliases. */
    List<String> names();

    /** Opens the transport for one domain. It should touch nothing until it is used. */
    Transport openLocalTransport(Settings settings, Reactor reactor);
}
