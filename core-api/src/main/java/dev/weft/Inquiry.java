package dev.weft;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The loading and questioning of one provider, on a thread of its own, so that it can hold up no other. */
final class Inquiry implements Provider.Findings {
    /** Those that ran out of time and still run, so that a hung provider costs one wait and one thread. */
    private static final Map<Question, Inquiry> OVERDUE = new ConcurrentHashMap<>();

    /** A provider may hang for one address alone, as on a name server. */
    private record Question(
            Object provider,
            @Nullable Address source,
            @Nullable Address destination) {}

    /** A provider that has loaded, and has described itself without failing. */
    record Loaded(Provider provider, List<String> names, List<Setting<?>> settings) {}

    /** What came of an inquiry. */
    record Answer(
            Candidate candidate, @Nullable Loaded loaded, List<Ranking.Entrant> accepted, List<Rejection> rejected) {}

    private final Candidate candidate;
    private final Hints hints;
    private final Screening screening;
    private final Question question;
    private final Duration timeout;
    private final long startNs = System.nanoTime();
    private final FutureTask<Boolean> task = new FutureTask<>(this::ask);
    // The lists are read only once the task has finished.
    private final List<Ranking.Entrant> accepted = new ArrayList<>();
    private final List<Rejection> rejected = new ArrayList<>();
    private volatile @Nullable Loaded loaded;
    private boolean isStarted;

    private Inquiry(Candidate candidate, Hints hints, Screening screening, Duration timeout) {
        this.candidate = candidate;
        this.hints = hints;
        this.screening = screening;
        this.timeout = timeout;
        question = new Question(candidate.identity(), hints.source(), hints.destination());
    }

    static Inquiry start(Candidate candidate, Hints hints, Screening screening, Duration timeout) {
        Inquiry inquiry = new Inquiry(candidate, hints, screening, timeout);
        Inquiry overdue = OVERDUE.get(inquiry.question);
        if (overdue != null && inquiry.startNs - overdue.startNs >= timeout.toNanos()) {
            inquiry.loaded = overdue.loaded;
        } else {
            Thread thread = new Thread(inquiry::run, "weft-discovery");
            thread.setDaemon(true);
            thread.start();
            inquiry.isStarted = true;
        }
        return inquiry;
    }

    private void run() {
        task.run();
        OVERDUE.remove(question, this);
    }

    private boolean ask() throws Exception {
        Provider provider = candidate.loader().call();
        int spiVersion = provider.spiVersion();
        if (spiVersion != Provider.SPI_VERSION) {
            absent(
                    "it was built for SPI version " + spiVersion + ", and Weft " + Fabrics.version() + " has version "
                            + Provider.SPI_VERSION,
                    "replace " + candidate.jar() + " with a build for this Weft");
            return true;
        }
        Loaded described = describe(provider);
        loaded = described;
        screening
                .screen(name(), described.names())
                .ifPresentOrElse(rejected::add, () -> provider.discover(hints, this));
        if (accepted.isEmpty() && rejected.isEmpty()) {
            absent("it made no offer and gave no reason", "ask the provider's author");
        }
        return true;
    }

    /** Makes here, where a failure harms no other, the calls that tools make on any provider. */
    private static Loaded describe(Provider provider) {
        String name = requireNonNull(provider.name(), "name() is null");
        List<String> names = List.copyOf(provider.names());
        if (names.indexOf(name) != 0 || !names.stream().allMatch(Address.SCHEME.asMatchPredicate())) {
            throw new IllegalStateException("its names " + names + " must start with '" + name
                    + "', and each must be an address's scheme, in lower case");
        }
        requireNonNull(provider.version(), "version() is null");
        return new Loaded(provider, names, List.copyOf(provider.settings()));
    }

    private String name() {
        Loaded known = loaded;
        return known == null ? candidate.className() : known.names().getFirst();
    }

    @Override
    public void offer(Offer offer) {
        Provider provider = requireNonNull(loaded).provider();
        screening
                .screen(name(), offer)
                .ifPresentOrElse(rejected::add, () -> accepted.add(new Ranking.Entrant(provider, offer)));
    }

    @Override
    public void absent(String reason, String remedy) {
        rejected.add(new Rejection(name(), null, reason, remedy));
    }

    /** Waits until the timeout has passed since the start, at most. */
    Answer await() {
        if (!isStarted) {
            return late();
        }
        try {
            task.get(startNs + timeout.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
            return new Answer(candidate, loaded, accepted, rejected);
        } catch (TimeoutException e) {
            OVERDUE.putIfAbsent(question, this);
            if (task.isDone()) {
                OVERDUE.remove(question, this);
            }
            return late();
        } catch (ExecutionException e) {
            Throwable failure = requireNonNull(e.getCause());
            Throwable root = failure.getCause();
            return failed(
                    "it failed: " + failure + (root == null ? "" : ", caused by " + root),
                    "mend what the message names, or remove " + candidate.jar());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FabricException("discovery was interrupted", e);
        }
    }

    private Answer late() {
        return failed(
                "it did not answer within " + timeout.toMillis() + " ms",
                "raise " + Settings.DISCOVERY_TIMEOUT + ", or "
                        + (loaded == null ? "remove " + candidate.jar() : "leave it out with FI_PROVIDER=^" + name()));
    }

    private Answer failed(String reason, String remedy) {
        return new Answer(candidate, loaded, List.of(), List.of(new Rejection(name(), null, reason, remedy)));
    }
}
