package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.Settings;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import dev.weft.kit.loop.Watchdog;
import dev.weft.kit.setup.Answering;
import dev.weft.kit.setup.Introduction;
import dev.weft.kit.setup.OwnAddresses;
import dev.weft.kit.setup.Refusal;
import dev.weft.kit.setup.Surroundings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A listener, and the set-ups in progress behind it. Each has until the peer timeout, and their number is bounded. Those
 * that are through and await a decision are counted apart, so that strangers cannot push them out.
 */
final class Doorway implements Answering.Owner {
    private static final int MAX_WAITING = 4096;

    /** Each may hold a certificate chain and several records. */
    private static final int MAX_WAITING_FOR_TLS = 512;

    private static final int MAX_WARNINGS = 16;
    private static final long WARNING_PERIOD_NS = TimeUnit.MINUTES.toNanos(10);

    private final Services services;
    private final Surroundings surroundings;
    private final Duration timeout;
    private final Listener listener;
    private final OwnAddresses own;
    private final Map<Answering, Watchdog> strangers = new LinkedHashMap<>();
    private final Map<Answering, Watchdog> undecided = new LinkedHashMap<>();
    private final Set<String> warnings = new HashSet<>();
    private long warningsSinceNs = System.nanoTime();
    private BiConsumer<Answering, Introduction> decider = (request, peer) -> {};

    Doorway(Services services, Settings settings, @Nullable Address address) {
        this.services = services;
        surroundings = services.surroundings(settings);
        timeout = settings.get(Settings.PEER_TIMEOUT);
        List<Address> forwarded = services.protection.key() == null
                ? List.of()
                : settings.get(Settings.FORWARDED_FROM).stream()
                        .filter(each -> services.info.provider().names().contains(each.scheme()))
                        .map(services::resolve)
                        .toList();
        listener = requireNonNull(
                services.bind(address, () -> services.transport.listen(address, settings, this::answer)));
        own = new OwnAddresses(listener.address(), listener.boundAddress(), forwarded, System.nanoTime());
    }

    /** The decider must {@link #settle} each request before it accepts or refuses it. */
    void decideWith(BiConsumer<Answering, Introduction> newDecider) {
        decider = newDecider;
    }

    Listener listener() {
        return listener;
    }

    private void answer(Link link) {
        makeRoom(strangers, services.protection.tls() == null ? MAX_WAITING : MAX_WAITING_FOR_TLS);
        Answering request = new Answering(surroundings, link, own, this);
        strangers.put(
                request,
                new Watchdog(
                        services.loop,
                        timeout,
                        () -> {},
                        () -> drop(request, "set-up took longer than " + Settings.PEER_TIMEOUT)));
        request.start();
    }

    private void makeRoom(Map<Answering, Watchdog> waiting, int limit) {
        if (waiting.size() == limit) {
            drop(waiting.keySet().iterator().next(), "it was the oldest of " + limit + " in set-up");
        }
    }

    private void drop(Answering request, String reason) {
        request.abandon();
        onFailed(request, new IOException(reason));
    }

    /** Stops watching a request. Returns false if it had been dropped. */
    boolean settle(Answering request) {
        Watchdog watchdog = (strangers.containsKey(request) ? strangers : undecided).remove(request);
        if (watchdog != null) {
            watchdog.stop();
        }
        return watchdog != null;
    }

    @Override
    public void onRequest(Answering request, Introduction peer) {
        makeRoom(undecided, MAX_WAITING);
        undecided.put(request, requireNonNull(strangers.remove(request)));
        decider.accept(request, peer);
    }

    @Override
    public void onFailed(Answering request, Exception cause) {
        settle(request);
        // Links that break or babble are routine. A peer that was understood and turned away needs its administrator,
        // but only once: libfabric redials hundreds of times a second.
        String reason = Reasons.of(cause);
        boolean news = !(cause instanceof IOException) && isNews(reason);
        FlightEvents.refused(listener.address(), request.sourceIp().orElse(""), reason);
        services.log.log(
                news ? Level.WARNING : Level.DEBUG,
                () -> listener.address() + " refused a connection"
                        + request.sourceIp().map(" from "::concat).orElse("") + ": " + reason);
    }

    private boolean isNews(String reason) {
        if (System.nanoTime() - warningsSinceNs > WARNING_PERIOD_NS) {
            warningsSinceNs = System.nanoTime();
            warnings.clear();
        }
        return warnings.size() < MAX_WARNINGS && warnings.add(reason);
    }

    /** Stops listening. Requests that await a decision get this refusal. */
    void close(Refusal refusal) {
        listener.close();
        for (Answering request : Stream.concat(strangers.keySet().stream(), undecided.keySet().stream())
                .toList()) {
            settle(request);
            request.dismiss(refusal);
        }
    }
}
