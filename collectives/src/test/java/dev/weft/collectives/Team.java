package dev.weft.collectives;

import dev.weft.Address;
import dev.weft.EndpointType;
import dev.weft.Hints;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Runs the ranks of a group as threads, on loopback. */
final class Team {
    static final long PATIENCE_SECONDS = 180;

    interface Body<T> {
        void run(T part) throws Exception;
    }

    private Team() {}

    static Hints hints(String provider) {
        Hints hints = Hints.of(EndpointType.RDM).provider(provider);
        return provider.equals("shm") ? hints : hints.domain("lo");
    }

    static void run(String provider, int size, Body<Group> body) throws Exception {
        run(hints(provider), size, body);
    }

    static void run(Hints hints, int size, Body<Group> body) throws Exception {
        Address[] addresses = new Address[size];
        CountDownLatch published = new CountDownLatch(size);
        threads(size, rank -> {
            try (Group group = Group.open(hints, rank, own -> {
                addresses[rank] = own;
                published.countDown();
                published.await();
                return List.of(addresses);
            })) {
                body.run(group);
            }
        });
    }

    /** Fails with the first failure and those that follow from it, or if a thread hangs. */
    static void threads(int count, Body<Integer> body) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            CompletionService<Throwable> ends = new ExecutorCompletionService<>(threads);
            IntStream.range(0, count)
                    .forEach(rank -> ends.submit(() -> {
                        try {
                            body.run(rank);
                            return null;
                        } catch (Exception | AssertionError e) {
                            return new AssertionError("rank " + rank + ": " + e, e);
                        }
                    }));
            List<Throwable> failures = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                var end = ends.poll(failures.isEmpty() ? PATIENCE_SECONDS : 1, TimeUnit.SECONDS);
                if (end == null) {
                    failures.add(new AssertionError("a rank hangs"));
                    break;
                } else if (end.get() != null) {
                    failures.add(end.get());
                }
            }
            if (!failures.isEmpty()) {
                AssertionError all = new AssertionError(failures.toString());
                failures.forEach(all::addSuppressed);
                throw all;
            }
        } finally {
            threads.shutdownNow();
        }
    }
}
