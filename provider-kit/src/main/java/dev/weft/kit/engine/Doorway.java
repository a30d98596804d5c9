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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A listener, and the set-ups in progress behind it. Each has until the peer timeout, and their number is bounded. */
final class Doorway implements Answering.Owner {
    private static final int MAX_WAITING = 4096;

    private final Services services;
    private final Surroundings surroundings;
    private final Duration timeout;
    private final Listener listener;
    private final OwnAddresses own;
    private final Map<Answering, Watchdog> waiting = new LinkedHashMap<>();
    private String lastWarning = "";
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
        own = new OwnAddresses(listener.address(), listener.boundAddress(), forwarded);
    }

    /** The decider must {@link #settle} each request before it accepts or refuses it. */
    void decideWith(BiConsumer<Answering, Introduction> newDecider) {
        decider = newDecider;
    }

    Listener listener() {
        return listener;
    }

    private void answer(Link link) {
        if (waiting.size() == MAX_WAITING) {
            drop(waiting.keySet().iterator().next());
        }
        Answering request = new Answering(surroundings, link, own, this);
        waiting.put(request, new Watchdog(services.loop, timeout, () -> {}, () -> drop(request)));
        request.start();
    }

    private void drop(Answering request) {
        settle(request);
        request.abandon();
    }

    /** Stops watching a request. Returns false if it had been dropped. */
    boolean settle(Answering request) {
        Watchdog watchdog = waiting.remove(request);
        if (watchdog != null) {
            watchdog.stop();
        }
        return watchdog != null;
    }

    @Override
    public void onRequest(Answering request, Introduction peer) {
        decider.accept(request, peer);
    }

    @Override
    public void onFailed(Answering request, Exception cause) {
        settle(request);
        // Links that break or babble are routine. A peer that was understood and turned away needs its administrator,
        // but only once: libfabric redials hundreds of times a second.
        String reason = Session.describe(cause);
        boolean news = !(cause instanceof IOException) && !reason.equals(lastWarning);
        lastWarning = news ? reason : lastWarning;
        services.log.log(
                news ? Level.WARNING : Level.DEBUG,
                () -> listener.address() + " refused a connection"
                        + request.sourceIp().map(" from "::concat).orElse("") + ": " + reason);
    }

    /** Stops listening. Requests that await a decision get this refusal. */
    void close(Refusal refusal) {
        listener.close();
        for (Answering request : List.copyOf(waiting.keySet())) {
            settle(request);
            request.dismiss(refusal);
        }
    }
}
