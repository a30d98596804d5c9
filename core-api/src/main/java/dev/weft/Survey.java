package dev.weft;

import static java.util.Objects.requireNonNull;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of discovery. Each provider is loaded and asked on a thread of its own, so that none can hold up another. */
final class Survey {
    /** Bounds the scan, since a loader that cannot read its configuration may fail the same way for ever. */
    private static final int MAX_BROKEN_PROVIDERS = 64;

    private final Hints hints;
    private final Screening screening;
    private final Duration timeout;
    private final Log log = Log.ofCore();
    private final List<Provider> providers = new ArrayList<>();
    private final List<Ranking.Entrant> entrants = new ArrayList<>();
    private final List<Rejection> rejections = new ArrayList<>();

    /** A provider that is not loaded yet. */
    record Candidate(String className, Supplier<? extends Provider> loader) {
        static Candidate of(Provider provider) {
            return new Candidate(provider.getClass().getName(), () -> provider);
        }
    }

    Survey(Hints hints) {
        this.hints = hints;
        screening = new Screening(hints);
        timeout = hints.settings().get(Settings.DISCOVERY_TIMEOUT);
    }

    /** Looks through the thread's class loader and Weft's own, which differ in application servers. */
    static List<Candidate> installedProviders() {
        Map<String, Candidate> found = new LinkedHashMap<>();
        for (ClassLoader loader : new LinkedHashSet<>(
                Arrays.asList(Thread.currentThread().getContextClassLoader(), Provider.class.getClassLoader()))) {
            var services = ServiceLoader.load(Provider.class, loader).stream().spliterator();
            boolean more = true;
            for (int broken = 0; more && broken < MAX_BROKEN_PROVIDERS; ) {
                try {
                    more = services.tryAdvance(service -> found.putIfAbsent(
                            service.type().getName(),
                            new Candidate(service.type().getName(), service)));
                } catch (ServiceConfigurationError | LinkageError e) {
                    broken++;
                    found.putIfAbsent(e.toString(), new Candidate("(unloadable)", () -> {
                        throw e;
                    }));
                }
            }
        }
        return List.copyOf(found.values());
    }

    Discovery run(List<Candidate> candidates) {
        long deadlineNs = System.nanoTime() + timeout.toNanos();
        List<Inquiry> inquiries = candidates.stream().map(Inquiry::new).toList();
        inquiries.forEach(Inquiry::start);
        inquiries.forEach(inquiry -> collect(inquiry, deadlineNs));
        providers.sort(Comparator.comparing(Provider::name));
        rejections.sort(Comparator.comparing(Rejection::provider));
        rejections.addAll(0, screening.unknownNames(providers));
        if (candidates.isEmpty()) {
            rejections.add(new Rejection(
                    "(none)",
                    null,
                    "no provider is on the class path or module path",
                    "add the dependency dev.weft:weft-provider-sockets, or another provider"));
        }
        Discovery discovery = new Discovery(new Ranking(hints).rank(entrants), rejections, providers);
        discovery.infos().forEach(info -> log.log(Level.DEBUG, info::toString));
        discovery.rejections().forEach(rejection -> log.log(Level.DEBUG, rejection::toString));
        return discovery;
    }

    private void collect(Inquiry inquiry, long deadlineNs) {
        Rejection failure = inquiry.await(deadlineNs);
        Provider provider = inquiry.provider;
        if (provider != null
                && providers.stream().anyMatch(other -> other.name().equals(inquiry.name))) {
            rejections.add(new Rejection(
                    inquiry.name,
                    null,
                    inquiry.candidate.className() + " has the name of another provider",
                    "remove one of the two jars"));
            return;
        }
        if (provider != null) {
            providers.add(provider);
        }
        if (failure != null) {
            rejections.add(failure);
        } else {
            entrants.addAll(inquiry.accepted);
            rejections.addAll(inquiry.rejected);
        }
    }

    /** The questioning of one provider. Its lists are read only once its thread has finished. */
    private final class Inquiry implements Provider.Findings {
        final Candidate candidate;
        final List<Ranking.Entrant> accepted = new ArrayList<>();
        final List<Rejection> rejected = new ArrayList<>();
        final FutureTask<Boolean> task = new FutureTask<>(this::ask, true);
        volatile String name;
        volatile @Nullable Provider provider;

        Inquiry(Candidate candidate) {
            this.candidate = candidate;
            name = candidate.className();
        }

        void start() {
            Thread thread = new Thread(task, "weft-discovery");
            thread.setDaemon(true);
            thread.start();
        }

        private void ask() {
            Provider loaded = candidate.loader().get();
            List<String> names = loaded.names();
            name = requireNonNull(loaded.name());
            provider = loaded;
            screening.screen(name, names).ifPresentOrElse(rejected::add, () -> loaded.discover(hints, this));
            if (accepted.isEmpty() && rejected.isEmpty()) {
                absent("it made no offer and gave no reason", "ask the provider's author");
            }
        }

        @Override
        public void offer(Offer offer) {
            screening
                    .screen(name, offer)
                    .ifPresentOrElse(
                            rejected::add, () -> accepted.add(new Ranking.Entrant(requireNonNull(provider), offer)));
        }

        @Override
        public void absent(String reason, String remedy) {
            rejected.add(new Rejection(name, null, reason, remedy));
        }

        @Nullable
        Rejection await(long deadlineNs) {
            try {
                task.get(deadlineNs - System.nanoTime(), TimeUnit.NANOSECONDS);
                return null;
            } catch (TimeoutException e) {
                task.cancel(true);
                return new Rejection(
                        name,
                        null,
                        "it did not answer within " + timeout.toMillis() + " ms",
                        "raise " + Settings.DISCOVERY_TIMEOUT + ", or leave it out with FI_PROVIDER=^" + name);
            } catch (ExecutionException e) {
                Throwable failure = requireNonNull(e.getCause());
                Throwable root = failure.getCause();
                return new Rejection(
                        name,
                        null,
                        "it failed: " + failure + (root == null ? "" : ", caused by " + root),
                        "mend what the message names, or remove the provider's jar");
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new FabricException("discovery was interrupted", e);
            }
        }
    }
}
