package dev.weft.cli.info;

import static dev.weft.Capability.LOCAL_COMM;
import static dev.weft.Capability.MSG;
import static dev.weft.Capability.REMOTE_COMM;
import static dev.weft.Capability.RMA;
import static dev.weft.Capability.TAGGED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Capability;
import dev.weft.Device;
import dev.weft.EndpointType;
import dev.weft.Fabric;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Offer;
import dev.weft.Provider;
import dev.weft.Setting;
import dev.weft.cli.Program;
import dev.weft.cli.Program.Outcome;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The flags and layouts, on providers whose offers are the same on every machine. */
class FiInfoTest {
    private static final Setting<Integer> DEPTH = Setting.ofSize("WIRE_DEPTH", "4k", 1, 1 << 20, "How deep it is");
    private static final Device ETHERNET = new Device(
            "10.0.0.0/24",
            "eth9",
            AddressFormat.IPV4,
            Address.parse("wire://10.0.0.1:0"),
            Device.Kind.KERNEL_STREAM,
            Device.Role.ORDINARY,
            1000);
    private static final Device MEMORY =
            new Device("mem", "mem", AddressFormat.NAME, null, Device.Kind.SHARED_MEMORY, Device.Role.ORDINARY, 0);

    private final List<Hints> asked = new CopyOnWriteArrayList<>();
    private final List<Provider> providers = List.of(
            new Fixed(
                    List.of("wire", "cable"),
                    offer(ETHERNET, EndpointType.RDM, MSG, TAGGED, RMA, REMOTE_COMM),
                    offer(ETHERNET, EndpointType.MSG, MSG, REMOTE_COMM)),
            new Fixed(List.of("mem"), offer(MEMORY, EndpointType.RDM, MSG, TAGGED, LOCAL_COMM)),
            new Fixed(List.of("card")));

    @Test
    void printsLibfabricsShortLayout() {
        assertThat(run("-p cable -t FI_EP_MSG").success()).isEqualTo("""
                provider: wire
                    fabric: 10.0.0.0/24
                    domain: eth9
                    version: 206.10
                    type: FI_EP_MSG
                    protocol: FI_PROTO_TEST
                """);
    }

    @Test
    void printsLibfabricsFullLayout() {
        assertThat(run("-v -c rma").success()).isEqualTo("""
                ---
                fi_info:
                    caps: [ FI_MSG, FI_RMA, FI_TAGGED, FI_REMOTE_COMM ]
                    mode: [  ]
                    addr_format: FI_SOCKADDR_IN
                    src_addr: fi_sockaddr_in://10.0.0.1:0
                    dest_addr: (null)
                    fi_tx_attr:
                        inject_size: 64
                        size: 4096
                        rma_iov_limit: 4
                    fi_rx_attr:
                        size: 16384
                    fi_ep_attr:
                        type: FI_EP_RDM
                        protocol: FI_PROTO_TEST
                        max_msg_size: 1000
                    fi_domain_attr:
                        name: eth9
                        threading: FI_THREAD_SAFE
                        progress: FI_PROGRESS_AUTO
                        mr_key_size: 8
                        cq_data_size: 0
                    fi_fabric_attr:
                        name: 10.0.0.0/24
                        prov_name: wire
                        prov_version: 206.10
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            ''                           => wire wire mem
            -t rdm                       => wire mem
            --ep_type=fi_ep_rdm          => wire mem
            -t msg -t FI_EP_UNSPEC       => wire wire mem
            -c tagged,rma                => wire
            -c FI_TAGGED|FI_LOCAL_COMM   => mem
            -c tagged -c remote_comm     => wire
            -m FI_CONTEXT|FI_CONTEXT2    => wire wire mem
            -a FI_SOCKADDR               => wire wire
            -a FI_ADDR_STR               => mem
            -d ETH9                      => wire wire
            -f mem                       => mem
            -p ^cable                    => mem
            -pmem,wire -trdm             => wire mem
            --prov wire;^ofi_rxm         => wire wire
            -n mem://cache               => mem
            -n 127.0.0.1                 => wire wire mem
            -n 198.51.100.1              => wire wire
            """)
    void filters(String arguments, String expected) {
        assertThat(run(arguments).success().lines().filter(line -> line.startsWith("provider: ")))
                .map(line -> line.substring("provider: ".length()))
                .isEqualTo(Program.words(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            -c msg,taged      => capability: taged            => FI_TAGGED
            -m FI_CONTXT2     => mode: FI_CONTXT2             => FI_CONTEXT2
            -t datagram       => endpoint type: datagram      => FI_EP_DGRAM
            -a sockadr_in6    => address format: sockadr_in6  => FI_SOCKADDR_IN6
            """)
    void aMisspeltNameExits22WithTheNearest(String arguments, String complaint, String nearest) {
        assertThat(run(arguments).failure(22))
                .isEqualToNormalizingNewlines("error: Unrecognized " + complaint + "\nDid you mean " + nearest + "?\n");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            -p cabel          => Did you mean cable?
            -p card           => remedy: buy one
            -c hmem           => GPU memory is not built yet
            -t dgram          => offer: MSG on eth9
            -a FI_ADDR_EFA    => no address of the format FI_ADDR_EFA
            """)
    void noMatchExits61WithTheReasonsUnasked(String arguments, String reason) {
        Outcome outcome = run(arguments);
        assertThat(outcome.failure(61))
                .startsWith("fi_getinfo: -61 (No data available)\n")
                .contains(reason);
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void givesEachProviderABareHostUnderItsOwnScheme() {
        assertThat(run("-v -p wire -s 127.0.0.1 -n [::1] -P 7400").success())
                .contains("src_addr: fi_sockaddr_in://127.0.0.1:0", "://[::1]:7400");
        assertThat(asked).anySatisfy(hints -> {
            assertThat(hints.source()).hasToString("wire://127.0.0.1");
            assertThat(hints.destination()).hasToString("wire://[::1]:7400");
        });
    }

    @Test
    void aBareHostIsNotShownAsAnEndpointsName() {
        assertThat(run("-v -p mem -n 127.0.0.1 -P 7400").success()).contains("dest_addr: (null)");
        assertThat(run("-v -n mem://cache").success()).contains("dest_addr: mem://cache");
    }

    @Test
    void explainsEveryProvider() {
        assertThat(run("--explain -t rdm").success())
                .containsSubsequence(
                        "wire:\n    rank 1: RDM on eth9",
                        "why: ahead of mem",
                        "rejected: its endpoint type is MSG",
                        "mem:\n    rank 2",
                        "card:\n    absent: no \"card\" is fitted\n        remedy: buy one");
    }

    @Test
    void printsJson() {
        JsonObject result =
                JsonParser.parseString(run("--json -c local_comm").success()).getAsJsonObject();
        assertThat(result.getAsJsonArray("offers")).singleElement().satisfies(offer -> {
            assertThat(offer.getAsJsonObject().get("provider").getAsString()).isEqualTo("mem");
            assertThat(offer.getAsJsonObject().get("inject_size").getAsInt()).isEqualTo(64);
        });
        assertThat(result.getAsJsonArray("rejections"))
                .map(rejection -> rejection.getAsJsonObject().get("reason").getAsString())
                .contains("no \"card\" is fitted");
    }

    @Test
    void keepsTheFullRecordsThatContainAText() {
        assertThat(run("-i FI_EP_MSG").success()).containsOnlyOnce("fi_info:").contains("type: FI_EP_MSG");
    }

    @Test
    void listsEveryProviderWithoutProbingAny() {
        assertThat(run("-l -p mem").success())
                .isEqualTo("card:\n    version: 206.10\nmem:\n    version: 206.10\nwire:\n    version: 206.10\n");
        assertThat(asked).isEmpty();
    }

    @Test
    void listsSettingsFromTheirDeclarationsEvenIfNothingMatches() {
        String depth = "# FI_WIRE_DEPTH: Integer\n# How deep it is (default: 4k)\n\n";
        assertThat(run("-e -v -p nothing").success())
                .startsWith("# FI_PROVIDER: String\n")
                .containsOnlyOnce(depth);
        assertThat(run("-g wire_").success()).isEqualTo(depth);
    }

    @Test
    void helpAndUnknownOptionsExit1AsLibfabricsDo() {
        assertThat(run("-h").status()).isEqualTo(1);
        assertThat(run("-h").out()).contains("--explain");
        assertThat(run("--explian").failure(1)).contains("--explian", "--explain");
        assertThat(run("--version").success().lines()).hasSize(3).contains("weft: " + Fabrics.version());
    }

    private Outcome run(String arguments) {
        return Program.call(new FiInfo(hints -> Fabrics.discover(hints, providers)), arguments);
    }

    private static Offer offer(Device device, EndpointType type, Capability... capabilities) {
        return new Offer(device, type, "FI_PROTO_TEST", Set.of(capabilities), Set.of(), 1000, 64);
    }

    private final class Fixed implements Provider {
        private final List<String> names;
        private final List<Offer> offers;

        Fixed(List<String> names, Offer... offers) {
            this.names = names;
            this.offers = List.of(offers);
        }

        @Override
        public String name() {
            return names.get(0);
        }

        @Override
        public List<String> names() {
            return names;
        }

        @Override
        public String version() {
            return "2.6.1";
        }

        @Override
        public List<Setting<?>> settings() {
            return List.of(DEPTH);
        }

        @Override
        public void discover(Hints hints, Findings findings) {
            asked.add(hints);
            offers.forEach(findings::offer);
            if (offers.isEmpty()) {
                findings.absent("no \"card\" is fitted", "buy one");
            }
        }

        @Override
        public Fabric open(Info info) {
            throw new AssertionError("fi_info opens nothing");
        }
    }
}
