package dev.weft;

import java.util.List;
import java.util.ServiceLoader;

/**
 * A fabric's plug-in, found by {@link ServiceLoader}. Most extend the kit's {@code TransportProvider}.
 *
 * <p>A provider must be thread-safe. One that throws, fails to link or hangs is named in the {@link Discovery} and
 * disturbs no other. It should look in sysfs before it loads a native library.
 */
public interface Provider {
    /** The version of this interface and of the kit. It rises with each change that breaks a compiled provider. */
    int SPI_VERSION = 1;

    /**
     * The version that the provider was built for; by default the first. Return {@link #SPI_VERSION}, whose value the
     * compiler copies into the class. Discovery calls nothing else on a provider of another version.
     */
    default int spiVersion() {
        return 1;
    }

    /** The name, in lower case. It is the scheme of the provider's addresses. */
    String name();

    /** The name, then any aliases, in lower case. */
    default List<String> names() {
        return List.of(name());
    }

    /** The provider's version; by default, Weft's. */
    default String version() {
        return Fabrics.version();
    }

    /** The provider's own settings, for {@code fi_info -e}. */
    default List<Setting<?>> settings() {
        return List.of();
    }

    /**
     * Reports what this machine offers, and the reason for what it does not. Discovery filters and ranks the offers, so
     * a provider needs to heed only the source, the destination and the settings of the hints.
     */
    void discover(Hints hints, Findings findings);

    /** Opens the fabric of one of this provider's offers. */
    Fabric open(Info info);

    /** Takes a provider's results during {@link Provider#discover}, on that call's thread. */
    interface Findings {
        /** Reports an offer. */
        void offer(Offer offer);

        /** Reports why something is not offered, and what a user can do about it. */
        void absent(String reason, String remedy);
    }
}
