package dev.weft;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The way in: finds providers, ranks their offers and opens endpoints. Thread-safe. */
public final class Fabrics {
    private Fabrics() {}

    /**
     * Asks every provider on the class path, the module path or {@link Settings#PROVIDER_PATH} for its offers, and
     * ranks those that meet the hints.
     *
     * @throws IllegalArgumentException if a setting that discovery reads is bad
     */
    public static Discovery discover(Hints hints) {
        return new Survey(hints).runInstalled();
    }

    /** As {@link #discover(Hints)}, among these providers alone. */
    public static Discovery discover(Hints hints, List<? extends Provider> providers) {
        return new Survey(hints).run(providers.stream().map(Candidate::of).toList());
    }

    /**
     * Opens an RDM or DGRAM endpoint on the best offer, with a fabric, a domain and a {@link Endpoint#completions()
     * completion queue} of its own. Closing the endpoint closes them.
     *
     * @throws FabricException if no offer meets the hints, or the machine refuses
     */
    public static Endpoint open(Hints hints) {
        return discover(hints).best().openEndpoint();
    }

    /** Weft's version, such as {@code 0.1.0}. */
    public static String version() {
        try (InputStream text = requireNonNull(Fabrics.class.getResourceAsStream("version.txt"))) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
