package dev.weft;

import static java.util.Objects.requireNonNull;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to open an endpoint. Start with {@link #of}; each other method returns a changed copy.
 *
 * @param completions where its operations complete
 * @param events where its events go, or null for a queue of its own
 * @param receiveQueue the receive queue that it shares, or null for one of its own
 * @param counters the counter for each kind of operation that is counted
 * @param source the address to bind, or null for that of the hints
 * @param settings values that replace those of the hints
 * @param ownsFabric whether closing it closes its fabric, as after {@link Info#openEndpoint()}
 */
public record EndpointOptions(
        CompletionQueue completions,
        @Nullable EventQueue events,
        @Nullable SharedReceiveQueue receiveQueue,
        Map<Operation, Counter> counters,
        @Nullable Address source,
        Settings settings,
        boolean ownsFabric) {

    /** Copies the counters, and refuses a key, which an endpoint would otherwise ignore. */
    public EndpointOptions {
        if (settings.has(Settings.KEY_FILE)) {
            throw new IllegalArgumentException("a key guards a whole domain, whose regions every endpoint serves: give "
                    + Settings.KEY_FILE + " with Hints.set");
        }
        requireNonNull(completions, "completions");
        counters = Map.copyOf(counters);
    }

    /** The defaults, with this completion queue. */
    public static EndpointOptions of(CompletionQueue completions) {
        return new EndpointOptions(completions, null, null, Map.of(), null, Settings.NONE, false);
    }

    /** Sends the endpoint's events to this queue. */
    public EndpointOptions events(EventQueue queue) {
        return new EndpointOptions(completions, queue, receiveQueue, counters, source, settings, ownsFabric);
    }

    /** Matches the endpoint's messages in this queue, where the receives posted on the endpoint go too. */
    public EndpointOptions sharing(SharedReceiveQueue queue) {
        return new EndpointOptions(completions, events, queue, counters, source, settings, ownsFabric);
    }

    /**
     * Counts the endpoint's operations of these kinds as they end, injects and {@link Options#QUIET} ones too. {@link
     * Operation#REMOTE_WRITE} counts each write and each changing atomic that peers aim at the endpoint.
     */
    public EndpointOptions count(Counter counter, Operation first, Operation... more) {
        Map<Operation, Counter> all = new HashMap<>(counters);
        EnumSet.of(first, more).forEach(operation -> all.put(operation, counter));
        return new EndpointOptions(completions, events, receiveQueue, all, source, settings, ownsFabric);
    }

    /** Binds an RDM or DGRAM endpoint to this address. */
    public EndpointOptions bind(Address address) {
        return new EndpointOptions(completions, events, receiveQueue, counters, address, settings, ownsFabric);
    }

    /** Gives a setting its value for this endpoint. */
    public <T> EndpointOptions set(Setting<T> setting, T value) {
        return new EndpointOptions(
                completions, events, receiveQueue, counters, source, settings.with(setting, value), ownsFabric);
    }

    EndpointOptions owningFabric() {
        return new EndpointOptions(completions, events, receiveQueue, counters, source, settings, true);
    }
}
