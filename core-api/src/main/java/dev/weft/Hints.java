package dev.weft;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * What a program asks of discovery. Start with {@link #of}; each other method returns a changed copy.
 *
 * @param type the endpoint type, or null for any
 * @param required capabilities without which an offer is rejected
 * @param preferred capabilities that move an offer up
 * @param providers the providers allowed; {@code FI_PROVIDER} applies as well
 * @param fabric the fabric's name in any letter case, or null for any
 * @param domain the domain's name (for IP, the interface's) in any letter case, or null for any
 * @param addressFormats the address formats allowed
 * @param source the local address to bind, or null to let the provider choose
 * @param destination an address that the offer must be able to reach, or null
 * @param threading who keeps threads apart
 * @param progress who moves operations along
 * @param settings values that replace those of system properties and the environment
 * @param key the key that peers must prove, or null for that of {@link Settings#KEY_FILE}, if any
 * @param tls the context that encrypts links, or null for plain text
 */
public record Hints(
        @Nullable EndpointType type,
        Set<Capability> required,
        Set<Capability> preferred,
        NameFilter providers,
        @Nullable String fabric,
        @Nullable String domain,
        Set<AddressFormat> addressFormats,
        @Nullable Address source,
        @Nullable Address destination,
        Threading threading,
        Progress progress,
        Settings settings,
        @Nullable SharedKey key,
        @Nullable SSLContext tls) {

    /** Copies the sets. */
    public Hints {
        required = EnumSets.copyOf(required);
        preferred = EnumSets.copyOf(preferred);
        addressFormats = EnumSets.copyOf(addressFormats);
    }

    /** Hints that every offer meets, for listing them. */
    public static Hints any() {
        return new Draft().toHints();
    }

    /** Hints for a thread-safe endpoint of this type, with automatic progress. */
    public static Hints of(EndpointType type) {
        return any().edit(draft -> draft.type = type);
    }

    /** Also requires these capabilities. */
    public Hints require(Capability... capabilities) {
        return edit(draft -> Collections.addAll(draft.required, capabilities));
    }

    /** Also prefers these capabilities. */
    public Hints prefer(Capability... capabilities) {
        return edit(draft -> Collections.addAll(draft.preferred, capabilities));
    }

    /**
     * Allows only these providers: a name, a comma list, or a list after {@code ^} to leave out. An endpoint reaches
     * peers on its own host through shared memory only while {@code shm} is allowed.
     */
    public Hints provider(String names) {
        return edit(draft -> draft.providers = NameFilter.parse(names));
    }

    /** Allows only this fabric. */
    public Hints fabric(String name) {
        return edit(draft -> draft.fabric = name);
    }

    /** Allows only this domain, such as {@code eth0} or {@code lo}. */
    public Hints domain(String name) {
        return edit(draft -> draft.domain = name);
    }

    /** Allows only these address formats. */
    public Hints addressFormat(AddressFormat... formats) {
        return edit(draft -> draft.addressFormats = Set.copyOf(Arrays.asList(formats)));
    }

    /** Listens on this address. Its scheme chooses the provider. */
    public Hints bind(Address address) {
        return edit(draft -> draft.source = address);
    }

    /** Asks for an offer that reaches this address. Its scheme chooses the provider. */
    public Hints to(Address address) {
        return edit(draft -> draft.destination = address);
    }

    /** Chooses who keeps threads apart. */
    public Hints threading(Threading mode) {
        return edit(draft -> draft.threading = mode);
    }

    /** Chooses who moves operations along. */
    public Hints progress(Progress mode) {
        return edit(draft -> draft.progress = mode);
    }

    /** Gives a setting its value for discovery and for all that is opened from the result. */
    public <T> Hints set(Setting<T> setting, T value) {
        return edit(draft -> draft.settings = settings.with(setting, value));
    }

    /**
     * Talks only to peers that prove this key, and rejects the offers that lack {@link Capability#SHARED_KEY}. It holds
     * for whole domains, since each endpoint serves all of its domain's regions. It encrypts nothing.
     */
    public Hints key(SharedKey shared) {
        return edit(draft -> draft.key = requireNonNull(shared, "key"));
    }

    /**
     * Encrypts every link, and rejects the offers that lack {@link Capability#TLS}. Each end must show a certificate that
     * the other's context trusts, and that of an inserted or dialled peer must be for the host in its address.
     *
     * @throws IllegalStateException if the context has not been initialised
     */
    public Hints tls(SSLContext context) {
        if (!Arrays.asList(context.getSupportedSSLParameters().getProtocols()).contains("TLSv1.3")) {
            throw new IllegalArgumentException("the SSLContext does not support TLS 1.3");
        }
        return edit(draft -> draft.tls = context);
    }

    private Hints edit(Consumer<Draft> change) {
        Draft draft = new Draft();
        draft.type = type;
        draft.required.addAll(required);
        draft.preferred.addAll(preferred);
        draft.providers = providers;
        draft.fabric = fabric;
        draft.domain = domain;
        draft.addressFormats = addressFormats;
        draft.source = source;
        draft.destination = destination;
        draft.threading = threading;
        draft.progress = progress;
        draft.settings = settings;
        draft.key = key;
        draft.tls = tls;
        change.accept(draft);
        return draft.toHints();
    }

    private static final class Draft {
        @Nullable
        EndpointType type;

        final Set<Capability> required = EnumSet.noneOf(Capability.class);
        final Set<Capability> preferred = EnumSet.noneOf(Capability.class);
        NameFilter providers = NameFilter.ALL;

        @Nullable
        String fabric;

        @Nullable
        String domain;

        Set<AddressFormat> addressFormats = EnumSet.allOf(AddressFormat.class);

        @Nullable
        Address source;

        @Nullable
        Address destination;

        Threading threading = Threading.SAFE;
        Progress progress = Progress.AUTO;
        Settings settings = Settings.NONE;

        @Nullable
        SharedKey key;

        @Nullable
        SSLContext tls;

        Hints toHints() {
            return new Hints(
                    type,
                    required,
                    preferred,
                    providers,
                    fabric,
                    domain,
                    addressFormats,
                    source,
                    destination,
                    threading,
                    progress,
                    settings,
                    key,
                    tls);
        }
    }
}
