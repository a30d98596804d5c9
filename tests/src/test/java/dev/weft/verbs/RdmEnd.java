package dev.weft.verbs;

import dev.weft.Access;
import dev.weft.CompletionHandler;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.MemoryRegion;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.Settings;
import dev.weft.Status;
import dev.weft.Threading;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.agrona.CloseHelper;

/** An RDM endpoint that makes progress only when a test polls it, so that what happens without it is the device's work. */
final class RdmEnd implements AutoCloseable {
    private static final Map<Hints, Info> FOUND = new HashMap<>();

    final Endpoint endpoint;
    final ArrayDeque<Status> ended = new ArrayDeque<>(256);
    private final CompletionHandler note = completion -> ended.add(completion.status());

    RdmEnd(String device) {
        this(device, Hints.of(EndpointType.RDM));
    }

    RdmEnd(String device, Hints hints) {
        Hints manual = Guest.hints(hints, device)
                .threading(Threading.DOMAIN)
                .progress(Progress.MANUAL)
                .set(Settings.LINGER, Duration.ZERO);
        Domain domain = FOUND.computeIfAbsent(
                        manual, wanted -> Fabrics.discover(wanted).best())
                .openFabric()
                .openDomain();
        endpoint = domain.openEndpoint(domain.openCompletionQueue());
    }

    static void pollUntil(BooleanSupplier condition, RdmEnd... polled) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - startNs > Guest.PATIENCE.toNanos()) {
                throw new AssertionError("it never happened");
            }
            for (RdmEnd end : polled) {
                end.poll();
            }
        }
    }

    void poll() {
        endpoint.completions().poll(note);
    }

    /** The status of the next completion, while this end and the others are polled. */
    Status next(RdmEnd... others) {
        pollUntil(
                () -> {
                    poll();
                    return !ended.isEmpty();
                },
                others);
        return ended.remove();
    }

    Peer peer(RdmEnd other) {
        return endpoint.peers().insert(other.endpoint.address());
    }

    MemoryRegion region(int sizeBytes, Access... access) {
        return endpoint.domain().allocate(sizeBytes, access);
    }

    /** Closes at once, whatever the peers have yet to confirm. */
    @Override
    public void close() {
        CloseHelper.quietClose(endpoint.domain());
    }
}
