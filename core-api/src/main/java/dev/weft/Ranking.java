package dev.weft;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Orders offers by a list of criteria, and explains each place by the first criterion that decided it. */
final class Ranking {
    record Entrant(Provider provider, Offer offer) {
        Device device() {
            return offer.device();
        }

        @Override
        public String toString() {
            return provider.name() + " " + offer;
        }
    }

    private record Criterion(String name, Comparator<Entrant> order, Function<Entrant, Object> value) {
        static <T extends Comparable<T>> Criterion lowest(String name, Function<Entrant, T> value) {
            return new Criterion(name, Comparator.comparing(value), value::apply);
        }

        static Criterion highest(String name, Function<Entrant, Long> value) {
            return new Criterion(name, Comparator.comparing(value).reversed(), value::apply);
        }

        String describe(Entrant entrant) {
            Object shown = value.apply(entrant);
            return shown instanceof Device.Kind || shown instanceof Device.Role || shown instanceof Reach
                    ? shown.toString().toLowerCase(Locale.ROOT).replace('_', ' ')
                    : shown.toString();
        }
    }

    private enum Reach {
        OTHER_HOSTS,
        THIS_HOST_ONLY
    }

    private final Hints hints;
    private final List<Criterion> criteria = new ArrayList<>();

    Ranking(Hints hints) {
        this.hints = hints;
        Set<Capability> asked = new HashSet<>(hints.required());
        asked.addAll(hints.preferred());
        if (!asked.contains(Capability.LOCAL_COMM) || asked.contains(Capability.REMOTE_COMM)) {
            criteria.add(Criterion.lowest(
                    "reach",
                    entrant -> entrant.offer().capabilities().contains(Capability.REMOTE_COMM)
                            ? Reach.OTHER_HOSTS
                            : Reach.THIS_HOST_ONLY));
        }
        criteria.add(Criterion.highest(
                "preferred capabilities",
                entrant -> common(hints.preferred(), entrant.offer().capabilities())));
        criteria.add(Criterion.lowest("class", entrant -> entrant.device().kind()));
        criteria.add(Criterion.highest(
                "native capabilities", entrant -> common(asked, entrant.offer().nativeCapabilities())));
        criteria.add(
                Criterion.lowest("interface role", entrant -> entrant.device().role()));
        criteria.add(Criterion.highest(
                "link speed in Mb/s", entrant -> entrant.device().speedMbps()));
        criteria.add(
                Criterion.lowest("provider name", entrant -> entrant.provider().name()));
        criteria.add(Criterion.lowest("domain name", entrant -> entrant.device().domain()));
        criteria.add(
                Criterion.lowest("address format", entrant -> entrant.device().addressFormat()));
        criteria.add(Criterion.lowest("fabric name", entrant -> entrant.device().fabric()));
        criteria.add(
                Criterion.lowest("endpoint type", entrant -> entrant.offer().type()));
    }

    List<Info> rank(List<Entrant> entrants) {
        List<Entrant> sorted = new ArrayList<>(entrants);
        sorted.sort((a, b) ->
                deciding(a, b).map(criterion -> criterion.order().compare(a, b)).orElse(0));
        List<Info> infos = new ArrayList<>();
        for (int i = 0; i < sorted.size(); i++) {
            Entrant entrant = sorted.get(i);
            String reason = sorted.size() == 1
                    ? "the only offer that meets the hints"
                    : i == 0
                            ? compare(entrant, "ahead of ", sorted.get(1))
                            : compare(entrant, "behind ", sorted.get(i - 1));
            infos.add(new Info(entrant.provider(), entrant.offer(), hints, i + 1, reason));
        }
        return infos;
    }

    private String compare(Entrant entrant, String relation, Entrant other) {
        return deciding(entrant, other)
                .map(by -> relation + other + " by " + by.name() + ": " + by.describe(entrant) + " against "
                        + by.describe(other))
                .orElse("level with " + other);
    }

    private Optional<Criterion> deciding(Entrant a, Entrant b) {
        return criteria.stream()
                .filter(criterion -> criterion.order().compare(a, b) != 0)
                .findFirst();
    }

    private static long common(Set<Capability> a, Set<Capability> b) {
        return a.stream().filter(b::contains).count();
    }
}
