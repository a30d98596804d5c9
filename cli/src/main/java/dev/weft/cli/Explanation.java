package dev.weft.cli;

import dev.weft.Discovery;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Rejection;
import dev.weft.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words a discovery for people: for each provider, where its offers rank and why, and what was left out and why. */
public final class Explanation {
    private Explanation() {}

    public static String of(Discovery discovery, Hints hints) {
        Map<String, List<String>> linesByProvider = new LinkedHashMap<>();
        for (Info info : discovery.infos()) {
            linesByProvider
                    .computeIfAbsent(info.provider().name(), name -> new ArrayList<>())
                    .addAll(List.of("rank " + info.rank() + ": " + info.offer(), "    why: " + info.reason()));
        }
        // Every interface tends to fail for the same reason, which is then given once.
        Map<Rejection, List<String>> offersByCause = new LinkedHashMap<>();
        for (Rejection rejection : discovery.rejections()) {
            List<String> offers = offersByCause.computeIfAbsent(
                    new Rejection(rejection.provider(), null, rejection.reason(), rejection.remedy()),
                    cause -> new ArrayList<>());
            if (rejection.offer() != null) {
                offers.add("    offer: " + rejection.offer());
            }
        }
        offersByCause.forEach((cause, offers) -> {
            List<String> lines = linesByProvider.computeIfAbsent(cause.provider(), name -> new ArrayList<>());
            lines.add((offers.isEmpty() ? "absent: " : "rejected: ") + cause.reason());
            lines.addAll(offers);
            lines.add("    remedy: " + cause.remedy());
        });
        Stream<String> blocks = linesByProvider.entrySet().stream()
                .map(block -> block.getKey() + ":\n    " + String.join("\n    ", block.getValue()));
        return Stream.concat(blocks, misspellings(discovery, hints)).collect(Collectors.joining("\n"));
    }

    private static Stream<String> misspellings(Discovery discovery, Hints hints) {
        List<String> known = discovery.providers().stream()
                .flatMap(provider -> provider.names().stream())
                .toList();
        return Stream.of(hints.providers(), hints.settings().get(Settings.PROVIDER))
                .flatMap(filter -> filter.names().stream())
                .distinct()
                .filter(name -> !known.isEmpty() && !known.contains(name))
                .map(name -> "No provider is named " + name + ". " + Names.suggestion(name, known));
    }
}
