package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Set;
import org.junit.jupiter.api.Test;

class ValuesTest {
    @Test
    void hintsKeepEveryEarlierChoiceAndNeverChange() {
        Address source = Address.parse("p://a:1");
        Address destination = Address.parse("p://b:2");
        Hints base = Hints.of(EndpointType.MSG).require(Capability.RMA);
        Hints all = base.prefer(Capability.ATOMIC)
                .provider("p")
                .fabric("net")
                .domain("lo")
                .addressFormat(AddressFormat.IPV6)
                .bind(source)
                .to(destination)
                .threading(Threading.DOMAIN)
                .progress(Progress.MANUAL)
                .set(Settings.SEND_LIMIT, 4)
                .require(Capability.TAGGED);
        assertThat(all)
                .isEqualTo(new Hints(
                        EndpointType.MSG,
                        Set.of(Capability.RMA, Capability.TAGGED),
                        Set.of(Capability.ATOMIC),
                        NameFilter.parse("p"),
                        "net",
                        "lo",
                        Set.of(AddressFormat.IPV6),
                        source,
                        destination,
                        Threading.DOMAIN,
                        Progress.MANUAL,
                        Settings.NONE.with(Settings.SEND_LIMIT, 4),
                        null,
                        null));
        assertThat(base.required()).containsExactly(Capability.RMA).isUnmodifiable();
        assertThat(base.threading()).isEqualTo(Threading.SAFE);
        assertThat(base.progress()).isEqualTo(Progress.AUTO);
    }

    @Test
    void optionsCombineWithoutAllocating() {
        Options both = Options.DATA.and(Options.FENCE);
        assertThat(both).isSameAs(Options.FENCE.and(Options.DATA)).hasToString("[DATA, FENCE]");
        assertThat(both.has(Options.FENCE)).isTrue();
        assertThat(both.has(Options.QUIET.and(Options.INJECT))).isFalse();
    }

    @Test
    void aRangeCannotBeNegative() {
        RemoteRegion region = new RemoteRegion(1, 8);
        assertThatIllegalArgumentException().isThrownBy(() -> new RemoteRange(region, -1, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> new RemoteRange(region, 1, -1));
    }

    @Test
    void theVersionComesFromTheBuild() {
        assertThat(Fabrics.version()).matches("\\d+\\.\\d+\\.\\d+.*");
    }
}
