package dev.weft.kit.link;

import dev.weft.RemoteRegion;
import org.jspecify.annotations.Nullable;

/** A transport's hold on the memory of an open region, such as its registration with a device. */
public interface Pin extends AutoCloseable {
    /** The hold of a transport that needs none. */
    Pin NONE = () -> {};

    /** The handle for peers if the fabric itself serves the region, or null if the engine does, under its own key. */
    default @Nullable RemoteRegion handle() {
        return null;
    }

    /** Called when the region closes, after the operations that use it have ended. The fabric must then leave it alone. */
    @Override
    void close();
}
