package dev.weft;

import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Values given to settings in code, and the settings that belong to no one provider. Immutable. */
public final class Settings {
    /** The providers that discovery may use. */
    public static final Setting<NameFilter> PROVIDER = Setting.of(
            "PROVIDER",
            "",
            NameFilter::parse,
            "Use only these providers (a comma list), or all but those after a leading ^");

    /** The folders and jars from which plug-ins are loaded. */
    public static final Setting<List<Path>> PROVIDER_PATH = Setting.of(
            "PROVIDER_PATH",
            "",
            ProviderPath::parse,
            "Also load providers from the jars in these folders (a list like PATH, or a comma list)");

    /** The network interfaces that providers with IP addresses offer, unless a provider's own setting names some. */
    public static final Setting<NameFilter> IFACE = Setting.of(
            "IFACE",
            "",
            NameFilter::parse,
            "Use only these network interfaces (a comma list), or all but those after a leading ^");

    /** The ports from which {@code sockets} and {@code udp} choose for an endpoint whose address names none. */
    public static final Setting<PortRange> PORT_RANGE = Setting.of(
            "PORT_RANGE",
            "",
            PortRange::parse,
            "The TCP and UDP ports, such as 7400-7499, for endpoints that bind none. Unset, the system chooses");

    /** How much is logged to standard error. It holds for the whole JVM, so a value in code has no effect. */
    public static final Setting<Optional<System.Logger.Level>> LOG_LEVEL = Setting.of(
            "LOG_LEVEL",
            "",
            text -> text.isEmpty() ? Optional.empty() : Optional.of(Log.parseLevel(text)),
            "Log to standard error at this level: off, warn, trace, info or debug. Unset, System.Logger decides");

    /** Whose messages are logged. It holds for the whole JVM, so a value in code has no effect. */
    public static final Setting<NameFilter> LOG_PROV = Setting.of(
            "LOG_PROV",
            "",
            NameFilter::parse,
            "Log only for these providers (a comma list; core is discovery), or all but those after a leading ^");

    /** How long discovery waits for a provider. */
    public static final Setting<Duration> DISCOVERY_TIMEOUT = Setting.ofDuration(
            "DISCOVERY_TIMEOUT",
            "15s",
            Duration.ofMillis(1),
            "How long discovery waits for a provider before it goes on without it");

    /** How long a peer may be unreachable or silent. */
    public static final Setting<Duration> PEER_TIMEOUT = Setting.ofDuration(
            "PEER_TIMEOUT",
            "30s",
            Duration.ofMillis(100),
            "How long a peer may be unreachable or silent before its operations fail");

    /** How long {@link Endpoint#close()} may take. */
    public static final Setting<Duration> LINGER = Setting.ofDuration(
            "LINGER", "5s", Duration.ZERO, "How long closing an endpoint waits for peers to take what was sent");

    /** The limit on an endpoint's sends, reads, writes and atomics. */
    public static final Setting<Integer> SEND_LIMIT = Setting.ofSize(
            "SEND_LIMIT",
            "4096",
            1,
            1 << 16,
            "Sends, reads, writes and atomics that an endpoint holds until their completions are read");

    /** The limit on a receive queue's receives. */
    public static final Setting<Integer> RECEIVE_LIMIT = Setting.ofSize(
            "RECEIVE_LIMIT", "16384", 1, 1 << 24, "Receives that an endpoint holds until their completions are read");

    /** The budget for the payloads of messages that no receive has matched. */
    public static final Setting<Integer> UNEXPECTED_BYTES = Setting.ofSize(
            "UNEXPECTED_BYTES",
            "32m",
            0,
            1 << 30,
            "Payload bytes of unmatched messages that an endpoint holds; further payloads wait with their senders");

    /** The budget for the number of messages that no receive has matched. */
    public static final Setting<Integer> UNEXPECTED_HEADERS = Setting.ofSize(
            "UNEXPECTED_HEADERS",
            "65536",
            0,
            1 << 24,
            "Unmatched messages that an endpoint holds, beyond 64 for each peer; then senders find it full");

    /** The file that holds the shared key, unless {@link Hints#key(SharedKey)} gives one. */
    public static final Setting<Optional<Path>> KEY_FILE = Setting.of(
            "KEY_FILE",
            "",
            text -> text.isEmpty() ? Optional.empty() : Optional.of(path(text)),
            "Talk only to peers that prove the key in this file: one line, as from openssl rand -hex 32");

    /** Further addresses to which a listener's peers may prove the shared key. */
    public static final Setting<List<Address>> FORWARDED_FROM = Setting.of(
            "FORWARDED_FROM",
            "",
            text -> Setting.items(text).stream().map(Address::parse).toList(),
            "With a shared key: the addresses that a NAT or proxy forwards to this process (a comma list)");

    /** No value given in code. */
    public static final Settings NONE = new Settings(Map.of());

    private final Map<Setting<?>, Object> values;

    private Settings(Map<Setting<?>, Object> values) {
        this.values = values;
    }

    // No shell expands a ~ in quotes, after -D or in a service's file.
    private static Path path(String text) {
        return text.startsWith("~/") ? Path.of(System.getProperty("user.home"), text.substring(2)) : Path.of(text);
    }

    /** The settings declared here. Each provider adds {@link Provider#settings() its own}. */
    public static List<Setting<?>> common() {
        return List.of(
                PROVIDER,
                PROVIDER_PATH,
                IFACE,
                PORT_RANGE,
                LOG_LEVEL,
                LOG_PROV,
                DISCOVERY_TIMEOUT,
                PEER_TIMEOUT,
                LINGER,
                SEND_LIMIT,
                RECEIVE_LIMIT,
                UNEXPECTED_BYTES,
                UNEXPECTED_HEADERS,
                KEY_FILE,
                FORWARDED_FROM);
    }

    /**
     * A copy with this value.
     *
     * @throws IllegalArgumentException if the value is outside the setting's range
     */
    public <T> Settings with(Setting<T> setting, T value) {
        return with(new Settings(Map.of(setting, setting.checked(value))));
    }

    /** A copy in which the values of {@code overrides} win. */
    public Settings with(Settings overrides) {
        Map<Setting<?>, Object> merged = new LinkedHashMap<>(values);
        merged.putAll(overrides.values);
        return new Settings(merged);
    }

    /**
     * The value given in code, or else by the system property, the environment or the default.
     *
     * @throws IllegalArgumentException if the text is bad; the message names the setting and what it accepts
     */
    @SuppressWarnings("unchecked") // with() stores only a T under a Setting<T>
    public <T> T get(Setting<T> setting) {
        T value = (T) values.get(setting);
        return value != null ? value : setting.read();
    }

    /** Throws as {@link #get} does if a property or a variable gives one of these settings a bad value. */
    void check(List<Setting<?>> settings) {
        settings.stream()
                .filter(setting -> setting.configuredText().isPresent())
                .forEach(this::get);
    }

    boolean has(Setting<?> setting) {
        return values.containsKey(setting);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Settings settings && values.equals(settings.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
