package dev.weft;

import static dev.weft.FakeProvider.discover;
import static dev.weft.FakeProvider.offering;
import static dev.weft.FakeProvider.on;
import static dev.weft.FakeProvider.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RejectionTest {
    private static final Hints ANY = Hints.any();
    private static final Provider SOCKETS = offering("sockets,tcp", on("eth0"));
    private static final Provider SHM = offering("shm", on("shm"));

    static Stream<Arguments> hintsThatRejectSockets() {
        return Stream.of(
                arguments(Hints.of(EndpointType.MSG), "endpoint type is RDM, not MSG", "ask for RDM"),
                arguments(
                        ANY.require(Capability.MSG, Capability.RMA, Capability.ATOMIC),
                        "lacks RMA, ATOMIC",
                        "do not require RMA, ATOMIC"),
                arguments(ANY.require(Capability.HMEM), "GPU memory is not built yet", "host memory"),
                arguments(ANY.addressFormat(AddressFormat.IPV6), "address format is IPV4, not [IPV6]", "IPV4"),
                arguments(ANY.fabric("net-b"), "fabric is Net-A, not net-b", "Net-A"),
                arguments(ANY.domain("lo"), "domain is eth0, not lo", "eth0"),
                arguments(ANY.provider("shm"), "the provider asked for is shm", "ask for sockets"),
                arguments(ANY.set(Settings.PROVIDER, NameFilter.parse("^tcp")), "FI_PROVIDER=^tcp", "FI_PROVIDER"),
                arguments(ANY.to(Address.parse("shm://cache")), "shm://cache is another provider's", "sockets://"),
                arguments(ANY.bind(Address.parse("shm://cache")), "shm://cache is another provider's", "sockets://"));
    }

    @ParameterizedTest
    @MethodSource("hintsThatRejectSockets")
    void everyRejectionHasItsReasonAndARemedy(Hints hints, String reason, String remedy) {
        Discovery discovery = discover(hints, SOCKETS, SHM);
        assertThat(order(discovery)).doesNotContain("sockets/eth0");
        assertThat(discovery.rejections())
                .filteredOn(rejection -> rejection.provider().equals("sockets"))
                .singleElement()
                .satisfies(rejection -> {
                    assertThat(rejection.reason()).contains(reason);
                    assertThat(rejection.remedy()).contains(remedy);
                });
        assertThat(discovery.providers()).containsExactly(SHM, SOCKETS);
    }

    @Test
    void namesMatchInAnyLetterCaseAndByAlias() {
        Hints hints = ANY.provider("TCP").domain("ETH0").fabric("NET-a").to(Address.parse("TCP://node7:1"));
        assertThat(order(discover(hints, SOCKETS, SHM))).containsExactly("sockets/eth0");
    }

    @Test
    void aPreferredCapabilityRejectsNothing() {
        assertThat(discover(ANY.prefer(Capability.HMEM), SOCKETS).rejections()).isEmpty();
    }

    @Test
    void bestGivesEveryReasonWhenNothingMatches() {
        Provider verbs = FakeProvider.doing("verbs", findings -> findings.absent("no RDMA device", "fit an adapter"));
        assertThatThrownBy(discover(ANY.require(Capability.RMA), SOCKETS, verbs)::best)
                .isInstanceOf(FabricException.class)
                .hasMessageContainingAll("sockets RDM on eth0", "lacks RMA", "verbs: no RDMA device (fit an adapter)");
    }

    @Test
    void anUnknownNameListsTheKnownOnes() {
        assertThat(discover(ANY.provider("sokets"), SOCKETS, SHM).rejections().get(0))
                .hasToString(
                        "sokets: no provider of this name is installed (add its jar, or use one of: shm, sockets, tcp)");
        assertThat(discover(ANY.provider("^absent"), SOCKETS).rejections()).isEmpty();
    }

    @Test
    void noProviderAtAllNamesADependency() {
        assertThatThrownBy(() -> Fabrics.open(ANY))
                .isInstanceOf(FabricException.class)
                .hasMessageContaining("weft-provider-sockets");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''              | shm/shm sockets/eth0
            tcp             | sockets/eth0
            ' SHM , tcp, '  | shm/shm sockets/eth0
            ^shm            | sockets/eth0
            ' ^ tcp'        | shm/shm
            ^shm,sockets    | ''
            ^shm,^sockets   | ''
            """)
    void theProviderSettingChoosesProviders(String setting, String expected) {
        try (SystemProperties properties = new SystemProperties()) {
            properties.set(Settings.PROVIDER, setting);
            assertThat(String.join(" ", order(discover(ANY, SOCKETS, SHM)))).isEqualTo(expected);
        }
    }

    @Test
    void theProviderSettingAndTheHintsBothApply() {
        Hints hints = ANY.provider("shm").set(Settings.PROVIDER, NameFilter.parse("^shm"));
        assertThat(discover(hints, SOCKETS, SHM).infos()).isEmpty();
    }

    @Test
    void aListCannotBothAllowAndExclude() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ANY.provider("tcp,^shm"))
                .withMessageContaining("^ goes first");
    }
}
