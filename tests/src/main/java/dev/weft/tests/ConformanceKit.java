package dev.weft.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.weft.Discovery;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Offer;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Checks a provider against {@code docs/contract.md}. A subclass gives its {@link #hints()}; the kit takes the best
 * offer of each endpoint type, and runs in each {@link Mode} the cases that the offer's capabilities allow.
 *
 * <p>A case is named like {@code RDM SAFE_AUTO 2.2 messagesMatchInTheOrderSent}. The system property {@code
 * weft.kit.only} keeps only those whose names contain a match of that regular expression.
 */
public abstract class ConformanceKit {
    private static final List<Class<?>> TOPICS = List.of(
            OutcomeCases.class,
            MisuseCases.class,
            MessageCases.class,
            MatchingCases.class,
            FlowCases.class,
            ReceiveQueueCases.class,
            DatagramCases.class,
            OrderingCases.class,
            CounterCases.class,
            QueueCases.class,
            ProgressCases.class,
            RmaCases.class,
            RegionCases.class,
            AtomicCases.class,
            PeerCases.class,
            ConnectionCases.class,
            CloseCases.class,
            RandomMix.class);

    /** For subclasses. */
    protected ConformanceKit() {}

    /** Chooses the provider and a device on which two endpoints of this JVM reach each other, and maybe one type. */
    protected abstract Hints hints();

    /** Finds the offers; by default among the installed providers. */
    protected Discovery discover(Hints hints) {
        return Fabrics.discover(hints);
    }

    /** The modes to run; by default all. */
    protected Set<Mode> modes() {
        return EnumSet.allOf(Mode.class);
    }

    /** The provider that must carry the traffic between two such endpoints; by default the offer's own. */
    protected String route(Info info) {
        return info.provider().name();
    }

    /** Whether a MSG offer is the fabric's own, with no engine above it, so that the engine's rules do not hold. */
    protected boolean isRaw(Offer offer) {
        return false;
    }

    /** How long a case waits for one thing before it calls it hung. No verdict depends on anything being quick. */
    protected Duration patience() {
        return Duration.ofSeconds(30);
    }

    /** Every case that applies. */
    @TestFactory
    public final Stream<DynamicTest> conformance() {
        Discovery discovery = discover(hints());
        assertThat(discovery.infos()).as("offers, after:%n%s", discovery).isNotEmpty();
        Pattern only = Pattern.compile(System.getProperty("weft.kit.only", ""));
        List<Case> cases = TOPICS.stream().flatMap(Case::allOf).toList();
        return Stream.of(EndpointType.values())
                .flatMap(type -> discovery.infos().stream()
                        .filter(info -> info.offer().type() == type)
                        .limit(1))
                .flatMap(info -> modes().stream().sorted().flatMap(mode -> tests(cases, info, mode)))
                .filter(test -> only.matcher(test.getDisplayName()).find());
    }

    private Stream<DynamicTest> tests(List<Case> cases, Info found, Mode mode) {
        return cases.stream().flatMap(each -> {
            Hints hints = mode.configure(found.hints(), each.needs().depth());
            Info info = new Info(found.provider(), found.offer(), hints, found.rank(), found.reason());
            String name = info.offer().type() + " " + mode + " " + each;
            return each.appliesTo(info, isRaw(info.offer()))
                    ? Stream.of(DynamicTest.dynamicTest(name, () -> run(name, each, info)))
                    : Stream.empty();
        });
    }

    private void run(String name, Case each, Info info) {
        // The outer limit catches a call that never returns; the rig's own waits give better messages.
        Throwable failure =
                catchThrowable(() -> assertTimeoutPreemptively(patience().multipliedBy(4), () -> {
                    try (Rig rig = new Rig(info, route(info), isRaw(info.offer()), patience())) {
                        each.run(rig);
                    }
                }));
        if (failure != null) {
            throw new AssertionError(name + ": " + failure.getMessage(), failure);
        }
    }
}
