package dev.weft;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;

/**
 * A provider that is not loaded yet.
 *
 * @param className its class's name
 * @param jar the file that holds it, or words that stand for that file in a remedy
 * @param identity what is equal whenever the same provider is found
 * @param loader makes the provider
 */
record Candidate(String className, String jar, Object identity, Callable<? extends Provider> loader) {
    private static final String UNKNOWN_JAR = "its jar";

    /** Bounds the scan, since a loader that cannot read its configuration may fail the same way for ever. */
    private static final int MAX_BROKEN_PROVIDERS = 64;

    static Candidate of(Provider provider) {
        return new Candidate(provider.getClass().getName(), UNKNOWN_JAR, provider, () -> provider);
    }

    /** Looks through the thread's class loader and Weft's own, which differ in application servers. */
    static List<Candidate> installed() {
        Map<String, Candidate> found = new LinkedHashMap<>();
        for (ClassLoader loader : new LinkedHashSet<>(
                Arrays.asList(Thread.currentThread().getContextClassLoader(), Provider.class.getClassLoader()))) {
            var services = ServiceLoader.load(Provider.class, loader).stream().spliterator();
            boolean more = true;
            for (int broken = 0; more && broken < MAX_BROKEN_PROVIDERS; ) {
                try {
                    more = services.tryAdvance(service -> found.putIfAbsent(
                            service.type().getName(),
                            new Candidate(service.type().getName(), UNKNOWN_JAR, service.type(), service::get)));
                } catch (ServiceConfigurationError | LinkageError e) {
                    broken++;
                    found.putIfAbsent(e.toString(), new Candidate("(unloadable)", UNKNOWN_JAR, e, () -> {
                        throw e;
                    }));
                }
            }
        }
        return List.copyOf(found.values());
    }
}
