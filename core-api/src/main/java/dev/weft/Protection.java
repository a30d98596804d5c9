package dev.weft;

import java.util.EnumSet;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * What guards every connection of a domain, for providers: see {@link Info#protection()}.
 *
 * @param key the key that peers must prove, or null
 * @param tls the context that encrypts links and verifies peers, or null
 */
public record Protection(@Nullable SharedKey key, @Nullable SSLContext tls) {
    /** No key and no TLS. */
    public static final Protection NONE = new Protection(null, null);

    /** Whether there is a key, TLS or both. */
    public boolean isOn() {
        return key != null || tls != null;
    }

    /** The capabilities without which an endpoint would ignore something that the hints give. */
    static Set<Capability> givenBy(Hints hints) {
        Set<Capability> given = EnumSet.noneOf(Capability.class);
        if (hints.key() != null || hints.settings().get(Settings.KEY_FILE).isPresent()) {
            given.add(Capability.SHARED_KEY);
        }
        if (hints.tls() != null) {
            given.add(Capability.TLS);
        }
        return given;
    }

    static Protection of(Info info) {
        Hints hints = info.hints();
        Set<Capability> given = givenBy(hints);
        if (!info.offer().capabilities().containsAll(given)) {
            throw new FabricException(info.provider().name() + " " + info.offer() + " cannot be protected by " + given
                    + ": discover with the hints that it is opened with");
        }
        if (hints.required().contains(Capability.SHARED_KEY) && !given.contains(Capability.SHARED_KEY)) {
            throw new FabricException(
                    "SHARED_KEY is required, and there is no key: give Hints.key, or set " + Settings.KEY_FILE);
        }
        if (hints.required().contains(Capability.TLS) && !given.contains(Capability.TLS)) {
            throw new FabricException("TLS is required, and there is no SSLContext: give Hints.tls");
        }
        SharedKey key = hints.key() != null
                ? hints.key()
                : hints.settings().get(Settings.KEY_FILE).map(SharedKey::read).orElse(null);
        return new Protection(key, hints.tls());
    }
}
