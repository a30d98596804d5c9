package dev.weft;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One run of discovery: asks all candidates at once, and puts their answers together. */
final class Survey {
    private final Hints hints;
    private final Screening screening;
    private final Duration timeout;
    private final Log log = Log.ofCore();
    private final Map<String, Candidate> ownersByName = new HashMap<>();
    private final List<Provider> providers = new ArrayList<>();
    private final List<Ranking.Entrant> entrants = new ArrayList<>();
    private final List<Rejection> rejections = new ArrayList<>();

    Survey(Hints hints) {
        this.hints = hints;
        screening = new Screening(hints);
        timeout = hints.settings().get(Settings.DISCOVERY_TIMEOUT);
    }

    /** The program's own providers come first, so that no plug-in takes their names. */
    Discovery runInstalled() {
        ProviderPath path = new ProviderPath(hints.settings().get(Settings.PROVIDER_PATH));
        rejections.addAll(path.rejections());
        List<Candidate> candidates = new ArrayList<>(Candidate.installed());
        candidates.addAll(path.candidates());
        return run(candidates);
    }

    Discovery run(List<Candidate> candidates) {
        List<Inquiry> inquiries = candidates.stream()
                .map(candidate -> Inquiry.start(candidate, hints, screening, timeout))
                .toList();
        inquiries.forEach(inquiry -> collect(inquiry.await()));
        providers.sort(Comparator.comparing(Provider::name));
        rejections.sort(Comparator.comparing(Rejection::provider));
        rejections.addAll(0, screening.unknownNames(providers));
        if (candidates.isEmpty()) {
            rejections.add(new Rejection(
                    "(none)",
                    null,
                    "no provider is on the class path or module path",
                    "add the dependency dev.weft:weft-all, or only dev.weft:weft-provider-sockets"));
        }
        Discovery discovery = new Discovery(new Ranking(hints).rank(entrants), rejections, providers);
        discovery.infos().forEach(info -> log.log(Level.DEBUG, info::toString));
        discovery.rejections().forEach(rejection -> log.log(Level.DEBUG, rejection::toString));
        return discovery;
    }

    private void collect(Inquiry.Answer answer) {
        Candidate candidate = answer.candidate();
        Inquiry.Loaded loaded = answer.loaded();
        if (loaded != null) {
            for (String name : loaded.names()) {
                Candidate owner = ownersByName.get(name);
                if (owner != null) {
                    rejections.add(new Rejection(
                            candidate.className(),
                            null,
                            "it has the name of another provider: '" + name + "' is taken by " + owner.className(),
                            "remove " + candidate.jar()));
                    return;
                }
            }
            loaded.names().forEach(name -> ownersByName.put(name, candidate));
            providers.add(loaded.provider());
            if (screening.screen(loaded.names().getFirst(), loaded.names()).isEmpty()) {
                // A mistyped value must not quietly hand the traffic to the next provider.
                hints.settings().check(Settings.common());
                hints.settings().check(loaded.settings());
            }
        }
        entrants.addAll(answer.accepted());
        rejections.addAll(answer.rejected());
    }
}
