package dev.weft;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether providers and offers meet the hints, and words the reason when they do not. */
final class Screening {
    private final Hints hints;
    private final NameFilter configured;
    private final Set<Capability> protections;

    Screening(Hints hints) {
        this.hints = hints;
        configured = hints.settings().get(Settings.PROVIDER);
        protections = Protection.givenBy(hints);
    }

    Optional<Rejection> screen(String provider, List<String> names) {
        if (!configured.allows(names)) {
            return reject(
                    provider, null, "FI_PROVIDER=" + configured + " leaves it out", "unset or change FI_PROVIDER");
        }
        if (!hints.providers().allows(names)) {
            return reject(
                    provider,
                    null,
                    "the provider asked for is " + hints.providers(),
                    "ask for " + provider + ", or for none");
        }
        return addresses()
                .filter(address -> !names.contains(address.scheme()))
                .findFirst()
                .flatMap(address -> reject(
                        provider,
                        null,
                        address + " is another provider's address",
                        "give a " + provider + ":// address"));
    }

    Optional<Rejection> screen(String provider, Offer offer) {
        Device device = offer.device();
        if (hints.type() != null && hints.type() != offer.type()) {
            return mismatch(provider, offer, "endpoint type", offer.type(), hints.type());
        }
        if (hints.required().contains(Capability.HMEM) && !offer.capabilities().contains(Capability.HMEM)) {
            return reject(
                    provider,
                    offer,
                    "it lacks HMEM: GPU memory is not built yet",
                    "copy through host memory, and do not require HMEM");
        }
        String missing = hints.required().stream()
                .filter(capability -> !offer.capabilities().contains(capability))
                .map(Capability::name)
                .collect(Collectors.joining(", "));
        if (!missing.isEmpty()) {
            return reject(provider, offer, "it lacks " + missing, "do not require " + missing);
        }
        for (Capability protection : protections) {
            if (!offer.capabilities().contains(protection)) {
                return reject(
                        provider,
                        offer,
                        "it lacks " + protection + ", and would go unprotected",
                        "use an offer that has it, or go without "
                                + (protection == Capability.TLS ? "Hints.tls" : "Hints.key and " + Settings.KEY_FILE));
            }
        }
        if (!hints.addressFormats().contains(device.addressFormat())) {
            return mismatch(provider, offer, "address format", device.addressFormat(), hints.addressFormats());
        }
        if (hints.fabric() != null && !hints.fabric().equalsIgnoreCase(device.fabric())) {
            return mismatch(provider, offer, "fabric", device.fabric(), hints.fabric());
        }
        if (hints.domain() != null && !hints.domain().equalsIgnoreCase(device.domain())) {
            return mismatch(provider, offer, "domain", device.domain(), hints.domain());
        }
        return Optional.empty();
    }

    /** Names that were asked for and that no provider goes by. */
    List<Rejection> unknownNames(List<Provider> providers) {
        List<String> known = providers.stream()
                .flatMap(provider -> provider.names().stream())
                .toList();
        Stream<String> asked = Stream.of(configured, hints.providers())
                .filter(filter -> !filter.excludes())
                .flatMap(filter -> filter.names().stream());
        return Stream.concat(asked, addresses().map(Address::scheme))
                .distinct()
                .filter(name -> !known.contains(name))
                .map(name -> new Rejection(
                        name,
                        null,
                        "no provider of this name is installed",
                        "add its jar" + (known.isEmpty() ? "" : ", or use one of: " + String.join(", ", known))))
                .toList();
    }

    private Stream<Address> addresses() {
        return Stream.concat(Stream.ofNullable(hints.source()), Stream.ofNullable(hints.destination()));
    }

    private static Optional<Rejection> mismatch(String provider, Offer offer, String what, Object has, Object asked) {
        return reject(provider, offer, "its " + what + " is " + has + ", not " + asked, "ask for " + has);
    }

    private static Optional<Rejection> reject(String provider, @Nullable Offer offer, String reason, String remedy) {
        return Optional.of(new Rejection(provider, offer, reason, remedy));
    }
}
